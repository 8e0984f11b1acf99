//! Objects and their names. An object lives for as long as a name, a binding or an attachment holds it.

use crate::boundary::{In, Out, Result, natural};
use rustc_hash::FxHashMap;
use std::cell::{Cell, RefCell};
use std::ops::Deref;
use std::rc::Rc;

pub struct Object<T> {
    pub name: u32,
    state: RefCell<T>,
}

impl<T> Deref for Object<T> {
    type Target = RefCell<T>;

    fn deref(&self) -> &RefCell<T> {
        &self.state
    }
}

pub type Handle<T> = Rc<Object<T>>;

pub fn new_object<T>(name: u32, state: T) -> Handle<T> {
    Rc::new(Object { name, state: RefCell::new(state) })
}

pub fn name_of<T>(binding: &Option<Handle<T>>) -> u32 {
    binding.as_ref().map_or(0, |object| object.name)
}

/// Clears a binding if it is to this object.
pub fn unbind<T>(binding: &mut Option<Handle<T>>, object: &Handle<T>) {
    binding.take_if(|bound| Rc::ptr_eq(bound, object));
}

/// One name space. A name that was generated has no object until it is first bound.
pub struct Names<T> {
    objects: RefCell<FxHashMap<u32, Option<Handle<T>>>>,
    last: Cell<u32>,
}

impl<T> Default for Names<T> {
    fn default() -> Names<T> {
        Names { objects: RefCell::default(), last: Cell::new(0) }
    }
}

impl<T> Names<T> {
    pub fn reserve(&self) -> u32 {
        let mut objects = self.objects.borrow_mut();
        loop {
            let name = self.last.get().checked_add(1).unwrap_or(1);
            self.last.set(name);
            if objects.get(&name).is_none() {
                objects.insert(name, None);
                return name;
            }
        }
    }

    /// `glGen*`.
    pub fn generate(&self, count: i32, names: Out<u32>) -> Result {
        names.write((0..natural::<usize, _>(count)?).map(|_| self.reserve()));
        Ok(())
    }

    pub fn get(&self, name: u32) -> Option<Handle<T>> {
        self.objects.borrow().get(&name)?.clone()
    }

    /// What `glBind*` binds: nothing for name 0, and a new object for a name that has none.
    pub fn get_or_create(&self, name: u32, create: impl FnOnce() -> T) -> Option<Handle<T>> {
        let mut objects = self.objects.borrow_mut();
        let object = (name != 0).then(|| objects.entry(name).or_default())?;
        Some(object.get_or_insert_with(|| new_object(name, create())).clone())
    }

    pub fn remove(&self, name: u32) -> Option<Handle<T>> {
        self.objects.borrow_mut().remove(&name)?
    }

    /// `glDelete*`. Returns the objects, for the caller to unbind.
    pub fn delete(&self, count: i32, names: In<u32>) -> Result<Vec<Handle<T>>> {
        Ok(names.needed(natural(count)?)?.iter().filter_map(|&name| self.remove(name)).collect())
    }
}
