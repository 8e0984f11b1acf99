#include "harness.h"
#include <pthread.h>

#define EGL_FAILS(error, call) (EQUAL(call, 0), EQUAL(eglGetError(), error), EQUAL(eglGetError(), EGL_SUCCESS))

TEST(configurations_are_filtered_and_sorted) {
    EGLConfig best;
    CHECK(eglChooseConfig(display, (EGLint[]){EGL_DEPTH_SIZE, 1, EGL_NONE}, &best, 1, &(EGLint){0}));
    EQUAL(GET(eglGetConfigAttrib, display, best, EGL_BUFFER_SIZE), 16);
    EQUAL(GET(eglGetConfigAttrib, display, best, EGL_DEPTH_SIZE), 16);
    CHECK(eglChooseConfig(display, (EGLint[]){EGL_RED_SIZE, 1, EGL_NONE}, &best, 1, &(EGLint){0}));
    EQUAL(GET(eglGetConfigAttrib, display, best, EGL_BUFFER_SIZE), 24);
    EQUAL(GET(eglChooseConfig, display, ((EGLint[]){EGL_SAMPLES, 4, EGL_NONE}), NULL, 0), 0);
    EQUAL(GET(eglChooseConfig, display, NULL, NULL, 0), GET(eglGetConfigs, display, NULL, 0));
}

TEST(errors_of_egl) {
    EGL_FAILS(EGL_BAD_DISPLAY, eglInitialize((EGLDisplay)-1, NULL, NULL));
    EGL_FAILS(EGL_BAD_CONFIG, eglCreatePbufferSurface(display, (EGLConfig)-1, NULL));
    EGL_FAILS(EGL_BAD_ATTRIBUTE, eglChooseConfig(display, ((EGLint[]){EGL_WIDTH, 1, EGL_NONE}), NULL, 0, &(EGLint){0}));
    EGL_FAILS(EGL_BAD_MATCH, eglCreateContext(display, config, NULL, ((EGLint[]){EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE})));
    EGL_FAILS(EGL_BAD_MATCH, eglMakeCurrent(display, surface, NULL, context));
    EGL_FAILS(EGL_BAD_SURFACE, eglSwapBuffers(display, context));
    EGL_FAILS(EGL_BAD_NATIVE_WINDOW, eglCreateWindowSurface(display, config, 0, NULL));
    CHECK(!eglGetProcAddress("glNothing"));
}

TEST(contexts_share_objects_only_when_asked) {
    GLuint texture = new_texture(1, 0);
    CHECK(eglMakeCurrent(display, NULL, NULL, new_context(NULL)) && !glIsTexture(texture));
    EQUAL(glCheckFramebufferStatus(GL_FRAMEBUFFER), GL_FRAMEBUFFER_UNDEFINED_OES);
    FAILS(GL_INVALID_FRAMEBUFFER_OPERATION, glClear(GL_COLOR_BUFFER_BIT));
    CHECK(eglMakeCurrent(display, NULL, NULL, new_context(context)) && glIsTexture(texture));
    glDeleteTextures(1, &texture);
    CHECK(eglMakeCurrent(display, surface, surface, context) && !glIsTexture(texture));
    EQUAL(GET(glGetIntegerv, GL_TEXTURE_BINDING_2D), texture);
}

TEST(what_is_current_outlasts_its_destruction) {
    CHECK(eglDestroyContext(display, context) && eglDestroySurface(display, surface));
    fill(0x01020304, 0);
    EQUAL(pixel(0, 0), 0x01020304);
    CHECK(eglMakeCurrent(display, NULL, NULL, NULL) && !glGetString(GL_VERSION));
    EGL_FAILS(EGL_BAD_CONTEXT, eglMakeCurrent(display, NULL, NULL, context));
}

static void *on_another_thread(void *unused) {
    CHECK(!eglGetCurrentContext());
    EGL_FAILS(EGL_BAD_ACCESS, eglMakeCurrent(display, NULL, NULL, context));
    EGL_FAILS(EGL_BAD_ACCESS, eglMakeCurrent(display, surface, surface, new_context(NULL)));
    CHECK(eglMakeCurrent(display, NULL, NULL, new_context(context)));
    glBindBuffer(GL_ARRAY_BUFFER, 5);
    eglReleaseThread();
    return unused;
}

TEST(each_thread_has_its_own_context) {
    pthread_t thread;
    CHECK(!pthread_create(&thread, NULL, on_another_thread, NULL) && !pthread_join(thread, NULL));
    CHECK(eglGetCurrentContext() == context && glIsBuffer(5));
}
