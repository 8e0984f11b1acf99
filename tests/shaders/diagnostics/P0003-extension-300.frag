#version 300 es
// profile: es3
#extension GL_OES_standard_derivatives : require
#extension GL_OES_EGL_image_external : require
void main() {}
