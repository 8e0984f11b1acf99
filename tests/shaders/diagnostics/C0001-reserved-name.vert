// profile: webgl
uniform float gl_Scale;
uniform float webgl_scale;
uniform float my__scale;
