#include "harness.h"
#include <stdio.h>

EGLDisplay display;
EGLConfig config;
EGLSurface surface;
EGLContext context;

static struct Test { const char *name; void (*run)(void); } tests[256], *last = tests, *running = tests;
static int failures;

void add_test(const char *name, void (*run)(void)) { *last++ = (struct Test){name, run}; }

void expect_equal(long long actual, long long expected, const char *text, const char *file, int line) {
    if (actual == expected) return;
    printf("%s:%d: %s: %s gave %#llx, not %#llx\n", file, line, running->name, text, actual, expected);
    failures++;
}

EGLContext new_context(EGLContext share) {
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 2, EGL_CONTEXT_MINOR_VERSION, 0, EGL_CONTEXT_FLAGS_KHR, 0, EGL_NONE};
    return eglCreateContext(display, config, share, version);
}

GLuint new_shader(GLenum type, const char *source) {
    GLuint shader = glCreateShader(type);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    return shader;
}

GLuint use_program(const char *vertex, const char *fragment) {
    GLuint program = glCreateProgram();
    glAttachShader(program, new_shader(GL_VERTEX_SHADER, vertex ?: "attribute vec4 p; void main() { gl_Position = p; }"));
    glAttachShader(program, new_shader(GL_FRAGMENT_SHADER, fragment));
    glBindAttribLocation(program, 0, "p");
    glLinkProgram(program);
    glUseProgram(program);
    return program;
}

void cover(float z) {
    const float corners[] = {-1, -1, z, 3, -1, z, -1, 3, z};
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, 0, corners);
    glEnableVertexAttribArray(0);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glDisableVertexAttribArray(0);
}

void fill(GLuint color, float z) {
    GLuint program = use_program(NULL, "uniform mediump vec4 c; void main() { gl_FragColor = c / 255.0; }");
    glUniform4f(glGetUniformLocation(program, "c"), color >> 24, color >> 16 & 255, color >> 8 & 255, color & 255);
    cover(z);
}

GLuint pixel(int x, int y) {
    GLubyte bytes[4] = {0};
    glReadPixels(x, y, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, bytes);
    return (GLuint)bytes[0] << 24 | bytes[1] << 16 | bytes[2] << 8 | bytes[3];
}

GLuint new_texture(int side, GLuint color) {
    GLubyte texels[side * side * 4];
    for (size_t i = 0; i < sizeof texels; i++) texels[i] = color >> (24 - i % 4 * 8);
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, side, side, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    return texture;
}

GLuint attach_new_renderbuffer(GLenum point, GLenum format, int side) {
    GLuint renderbuffer;
    glGenRenderbuffers(1, &renderbuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    glRenderbufferStorage(GL_RENDERBUFFER, format, side, side);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, point, GL_RENDERBUFFER, renderbuffer);
    return renderbuffer;
}

int main(void) {
    const EGLint wishes[] = {EGL_RENDERABLE_TYPE, EGL_OPENGL_ES2_BIT, EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RED_SIZE, 8,
                             EGL_ALPHA_SIZE, 8, EGL_DEPTH_SIZE, 24, EGL_STENCIL_SIZE, 8, EGL_SAMPLES, EGL_DONT_CARE, EGL_NONE};
    for (; running < last; running++) {
        display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
        CHECK(eglInitialize(display, NULL, NULL) && eglChooseConfig(display, wishes, &config, 1, &(EGLint){0}));
        surface = eglCreatePbufferSurface(display, config, (EGLint[]){EGL_WIDTH, 8, EGL_HEIGHT, 8, EGL_NONE});
        context = new_context(NULL);
        CHECK(eglMakeCurrent(display, surface, surface, context));
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
        running->run();
        EQUAL(glGetError(), GL_NO_ERROR);
        CHECK(eglReleaseThread() && eglTerminate(display));
    }
    printf("%d tests, %d failed checks\n", (int)(last - tests), failures);
    return failures != 0;
}
