// Each test has a new context, on an 8x8 pbuffer of RGBA8 with depth and stencil, and must leave no GL error.
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES2/gl2.h>
#include <GLES2/gl2ext.h>
#include <string.h>

extern EGLDisplay display;
extern EGLConfig config;
extern EGLSurface surface;
extern EGLContext context;

void add_test(const char *name, void (*test)(void));
void expect_equal(long long actual, long long expected, const char *text, const char *file, int line);

#define TEST(name) \
    static void name(void); \
    __attribute__((constructor)) static void add_##name(void) { add_test(#name, name); } \
    static void name(void)
#define EQUAL(actual, expected) expect_equal((long long)(actual), (long long)(expected), #actual, __FILE__, __LINE__)
#define CHECK(condition) EQUAL(!!(condition), 1)
#define FAILS(error, ...) \
    (EQUAL(glGetError(), 0), __VA_ARGS__, expect_equal(glGetError(), error, #__VA_ARGS__, __FILE__, __LINE__))
// What a query writes through its last parameter.
#define GET(function, ...) ({ GLint result_ = -99; function(__VA_ARGS__, &result_); result_; })
#define EXTENSION(type, name) ((type)eglGetProcAddress(name))

EGLContext new_context(EGLContext share);
GLuint new_shader(GLenum type, const char *source);
// Links and uses a program. Its attribute `p` is at location 0; a null vertex shader copies that to gl_Position.
GLuint use_program(const char *vertex, const char *fragment);
// Covers the viewport at this depth, from -1 to 1, with a counter-clockwise triangle.
void cover(float z);
// Likewise, with a program that draws one colour, as 0xRRGGBBAA.
void fill(GLuint color, float z);
GLuint pixel(int x, int y);
// Makes and binds a 2D texture of one colour, filtered by nearest.
GLuint new_texture(int side, GLuint color);
GLuint attach_new_renderbuffer(GLenum point, GLenum format, int side);
