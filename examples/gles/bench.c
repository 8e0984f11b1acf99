// Times five scenes on whichever libEGL the loader finds. Each figure is the least CPU time of several rounds.
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES2/gl2.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { SIDE = 512, RINGS = 25, SEGMENTS = 40, INDICES = 6 * RINGS * SEGMENTS, ROUNDS = 15 };

static const char SPRITE_VERTEX[] =
    "attribute vec2 corner; uniform vec4 place; varying vec2 at;"
    "void main() { at = corner; gl_Position = vec4(place.xy + place.zw * corner, 0, 1); }";
static const char SPRITE_FRAGMENT[] =
    "precision highp float; uniform sampler2D image; uniform vec4 tint; varying vec2 at;"
    "void main() { gl_FragColor = tint * texture2D(image, at); }";
static const char LIT_VERTEX[] =
    "attribute vec3 position; attribute vec2 coordinates; uniform mat4 turn;"
    "varying vec3 normal, to_eye; varying vec2 at;"
    "void main() {"
    "    normal = (turn * vec4(position, 0)).xyz; to_eye = vec3(0, 0, 3) - normal; at = coordinates;"
    "    gl_Position = vec4(2.8 * normal.xy, 0.5 * to_eye.z, to_eye.z);"
    "}";
// A number goes in it, so that no cache of shaders can answer.
static const char LIT_FRAGMENT[] =
    "precision highp float; uniform sampler2D image; uniform vec3 light; varying vec3 normal, to_eye; varying vec2 at;"
    "void main() {"
    "    vec3 n = normalize(normal), halfway = normalize(light + normalize(to_eye));"
    "    float diffuse = max(dot(n, light), 0.0), shine = pow(max(dot(n, halfway), 0.0), 32.%04d);"
    "    gl_FragColor = vec4(texture2D(image, at).rgb * (0.2 + diffuse) + shine, 1);"
    "}";

static GLint place, tint;

static void require(int condition, const char *what) {
    if (condition) return;
    fprintf(stderr, "cannot %s\n", what);
    exit(1);
}

static void start_egl(void) {
    const EGLint wishes[] = {EGL_RENDERABLE_TYPE, EGL_OPENGL_ES2_BIT, EGL_SURFACE_TYPE, EGL_PBUFFER_BIT,
                             EGL_RED_SIZE, 8, EGL_ALPHA_SIZE, 8, EGL_DEPTH_SIZE, 24, EGL_NONE};
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    EGLConfig config;
    EGLint count;
    require(eglInitialize(display, NULL, NULL), "start EGL");
    require(eglChooseConfig(display, wishes, &config, 1, &count) && count, "find a configuration");
    const EGLint size[] = {EGL_WIDTH, SIDE, EGL_HEIGHT, SIDE, EGL_NONE};
    EGLSurface surface = eglCreatePbufferSurface(display, config, size);
    EGLContext context = eglCreateContext(display, config, NULL, (EGLint[]){EGL_CONTEXT_MAJOR_VERSION, 2, EGL_NONE});
    require(eglMakeCurrent(display, surface, surface, context), "make a context");
}

static GLuint use_new_program(const char *vertex, const char *fragment) {
    GLuint program = glCreateProgram();
    for (int stage = 0; stage < 2; stage++) {
        GLuint shader = glCreateShader(stage ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        glShaderSource(shader, 1, stage ? &fragment : &vertex, NULL);
        glCompileShader(shader);
        glAttachShader(program, shader);
        glDeleteShader(shader);
    }
    glBindAttribLocation(program, 0, "corner");
    glBindAttribLocation(program, 1, "position");
    glBindAttribLocation(program, 2, "coordinates");
    glLinkProgram(program);
    glUseProgram(program);
    glDeleteProgram(program);
    return program;
}

static void bind_new_buffer(GLenum target, const void *data, size_t size) {
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, size, data, GL_STATIC_DRAW);
}

// A mipmapped texture, a square in attribute 0, and a sphere in 1 and 2.
static void load(void) {
    static GLubyte texels[SIDE * SIDE * 4];
    for (size_t i = 0; i < sizeof texels; i++) texels[i] = (i / 4 % SIDE ^ i / 4 / SIDE) * (1 + i % 4);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, SIDE, SIDE, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    glGenerateMipmap(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);

    bind_new_buffer(GL_ARRAY_BUFFER, (float[]){0, 0, 1, 0, 0, 1, 1, 1}, 8 * sizeof(float));
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);

    static struct Vertex { float x, y, z, s, t; } vertices[(RINGS + 1) * (SEGMENTS + 1)], *vertex = vertices;
    static GLushort indices[INDICES], *index = indices;
    for (int ring = 0; ring <= RINGS; ring++) {
        for (int segment = 0; segment <= SEGMENTS; segment++, vertex++) {
            float s = (float)segment / SEGMENTS, t = (float)ring / RINGS, around = 6.2831853f * s, up = 3.1415927f * t;
            *vertex = (struct Vertex){sinf(up) * sinf(around), -cosf(up), sinf(up) * cosf(around), 4 * s, 2 * t};
            const int corners[] = {0, 1, SEGMENTS + 1, 1, SEGMENTS + 2, SEGMENTS + 1};
            for (int i = 0; i < 6 && ring < RINGS && segment < SEGMENTS; i++) *index++ = vertex - vertices + corners[i];
        }
    }
    bind_new_buffer(GL_ARRAY_BUFFER, vertices, sizeof vertices);
    bind_new_buffer(GL_ELEMENT_ARRAY_BUFFER, indices, sizeof indices);
    glVertexAttribPointer(1, 3, GL_FLOAT, GL_FALSE, sizeof *vertices, NULL);
    glVertexAttribPointer(2, 2, GL_FLOAT, GL_FALSE, sizeof *vertices, (void *)(3 * sizeof(float)));
    for (int location = 0; location < 3; location++) glEnableVertexAttribArray(location);
}

static void first_draw(int run) {
    char fragment[sizeof LIT_FRAGMENT + 16];
    snprintf(fragment, sizeof fragment, LIT_FRAGMENT, run);
    GLuint program = use_new_program(LIT_VERTEX, fragment);
    const float turn[] = {1, 0, 0, 0, 0, 0.8, 0.6, 0, 0, -0.6, 0.8, 0, 0, 0, 0, 1};
    glUniformMatrix4fv(glGetUniformLocation(program, "turn"), 1, GL_FALSE, turn);
    glUniform3f(glGetUniformLocation(program, "light"), 0.48, 0.6, 0.64);
    glDrawElements(GL_TRIANGLES, 6, GL_UNSIGNED_SHORT, (void *)INDICES);  // half way: two triangles at the equator
}

static void small_sprite(int run) {
    glUniform4f(place, run % 250 * 4.0 / SIDE - 1, run / 250 % 250 * 4.0 / SIDE - 1, 4.0 / SIDE, 4.0 / SIDE);
    glUniform4f(tint, 1, run % 256 / 255.0, 1, 1);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

// A little off the texels' centres, so that each pixel is filtered.
static void large_sprite(int run) {
    glUniform4f(place, -1.001, -1.001, 2.003, 2.003);
    glUniform4f(tint, 1, run % 256 / 255.0, 1, 0.75);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

static void mesh(int run) {
    (void)run;
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glDrawElements(GL_TRIANGLES, INDICES, GL_UNSIGNED_SHORT, NULL);
}

static double microseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return now.tv_sec * 1e6 + now.tv_nsec / 1e3;
}

// Also prints the picture's mean, which should be nearly the same on any driver.
static void measure(const char *name, void (*scene)(int run), int runs) {
    static GLubyte pixels[SIDE * SIDE * 4];
    double least = INFINITY, sum = 0;
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    for (int round = 0; round < ROUNDS; round++) {
        double start = microseconds();
        for (int run = 0; run < runs; run++) scene(round * runs + run);
        glFinish();
        least = fmin(least, (microseconds() - start) / runs);
    }
    glReadPixels(0, 0, SIDE, SIDE, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    require(glGetError() == GL_NO_ERROR, "draw");
    for (size_t i = 0; i < sizeof pixels; i++) sum += pixels[i];
    printf("%-48s%10.1f us   (mean %.2f)\n", name, least, sum / sizeof pixels);
}

int main(void) {
    setenv("LP_NUM_THREADS", "0", 0);
    setenv("MESA_SHADER_CACHE_DISABLE", "true", 0);
    start_egl();
    load();
    printf("%s\n", glGetString(GL_RENDERER));
    measure("compile, link and first draw of a lit shader", first_draw, 1);

    GLuint sprites = use_new_program(SPRITE_VERTEX, SPRITE_FRAGMENT);
    place = glGetUniformLocation(sprites, "place");
    tint = glGetUniformLocation(sprites, "tint");
    measure("a 2x2 sprite, with two uniforms changed", small_sprite, 2000);
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    measure("a blended 512x512 sprite", large_sprite, 10);

    glDisable(GL_BLEND);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_CULL_FACE);
    first_draw(0);
    measure("a lit mesh of 2,000 triangles, bilinear", mesh, 5);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    measure("the same, trilinear", mesh, 5);
    return 0;
}
