#include "harness.h"

TEST(initial_state) {
    static const struct { GLenum name; GLint value; } initial[] = {
        {GL_ACTIVE_TEXTURE, GL_TEXTURE0}, {GL_CULL_FACE_MODE, GL_BACK}, {GL_FRONT_FACE, GL_CCW}, {GL_DEPTH_FUNC, GL_LESS},
        {GL_STENCIL_FUNC, GL_ALWAYS}, {GL_STENCIL_BACK_FAIL, GL_KEEP}, {GL_STENCIL_BACK_WRITEMASK, -1},
        {GL_BLEND_EQUATION_ALPHA, GL_FUNC_ADD}, {GL_BLEND_SRC_ALPHA, GL_ONE}, {GL_BLEND_DST_RGB, GL_ZERO},
        {GL_DITHER, 1}, {GL_BLEND, 0}, {GL_DEPTH_WRITEMASK, 1}, {GL_DEPTH_CLEAR_VALUE, 0x7FFFFFFF}, {GL_LINE_WIDTH, 1},
        {GL_UNPACK_ALIGNMENT, 4}, {GL_GENERATE_MIPMAP_HINT, GL_DONT_CARE}, {GL_SAMPLE_COVERAGE_VALUE, 1},
        {GL_ALPHA_BITS, 8}, {GL_DEPTH_BITS, 24}, {GL_STENCIL_BITS, 8}, {GL_SAMPLES, 0}, {GL_SHADER_COMPILER, 1},
        {GL_DRAW_BUFFER0_EXT, GL_BACK}, {GL_DRAW_BUFFER1_EXT, GL_NONE}, {GL_TEXTURE_BINDING_3D_OES, 0},
    };
    for (size_t i = 0; i < sizeof initial / sizeof *initial; i++) EQUAL(GET(glGetIntegerv, initial[i].name), initial[i].value);
    GLint box[4];
    glGetIntegerv(GL_SCISSOR_BOX, box);
    CHECK(!memcmp(box, (GLint[]){0, 0, 8, 8}, sizeof box));
    EQUAL(GET(glGetTexParameteriv, GL_TEXTURE_CUBE_MAP, GL_TEXTURE_MIN_FILTER), GL_NEAREST_MIPMAP_LINEAR);
    EQUAL(GET(glGetVertexAttribiv, 3, GL_VERTEX_ATTRIB_ARRAY_SIZE), 4);
    glBindRenderbuffer(GL_RENDERBUFFER, 1);
    EQUAL(GET(glGetRenderbufferParameteriv, GL_RENDERBUFFER, GL_RENDERBUFFER_INTERNAL_FORMAT), GL_RGBA4);
    CHECK(strstr((const char *)glGetString(GL_EXTENSIONS), " GL_OES_standard_derivatives "));
}

TEST(state_is_clamped_and_converted) {
    GLfloat floats[4];
    GLboolean truths[4];
    GLint ints[4];
    glBlendColor(-1, 0.5, 2, 0);
    glGetFloatv(GL_BLEND_COLOR, floats);
    glGetBooleanv(GL_BLEND_COLOR, truths);
    glGetIntegerv(GL_BLEND_COLOR, ints);
    CHECK(floats[0] == 0 && floats[1] == 0.5 && floats[2] == 1 && !memcmp(truths, "\0\1\1\0", 4));
    CHECK(ints[0] == 0 && ints[1] == 0x3FFFFFFF && ints[2] == 0x7FFFFFFF);
    glPolygonOffset(-2.75, 0);
    EQUAL(GET(glGetIntegerv, GL_POLYGON_OFFSET_FACTOR), -3);
    glStencilFuncSeparate(GL_BACK, GL_GEQUAL, 300, 5);
    EQUAL(GET(glGetIntegerv, GL_STENCIL_BACK_FUNC), GL_GEQUAL);
    EQUAL(GET(glGetIntegerv, GL_STENCIL_BACK_REF), 255);
    EQUAL(GET(glGetIntegerv, GL_STENCIL_REF), 0);
    glDepthMask(2);
    EQUAL(GET(glGetIntegerv, GL_DEPTH_WRITEMASK), 1);
}

TEST(attributes_are_reported) {
    GLfloat current[4];
    void *pointer;
    glVertexAttrib2f(1, 5, 6);
    glGetVertexAttribfv(1, GL_CURRENT_VERTEX_ATTRIB, current);
    CHECK(!memcmp(current, (GLfloat[]){5, 6, 0, 1}, sizeof current));
    glBindBuffer(GL_ARRAY_BUFFER, 7);
    glVertexAttribPointer(1, 3, GL_FIXED, GL_TRUE, 0, (void *)12);
    glGetVertexAttribPointerv(1, GL_VERTEX_ATTRIB_ARRAY_POINTER, &pointer);
    EQUAL(pointer, 12);
    EQUAL(GET(glGetVertexAttribiv, 1, GL_VERTEX_ATTRIB_ARRAY_TYPE), GL_FIXED);
    EQUAL(GET(glGetVertexAttribiv, 1, GL_VERTEX_ATTRIB_ARRAY_STRIDE), 0);
    EQUAL(GET(glGetVertexAttribiv, 1, GL_VERTEX_ATTRIB_ARRAY_NORMALIZED), 1);
    EQUAL(GET(glGetVertexAttribiv, 1, GL_VERTEX_ATTRIB_ARRAY_BUFFER_BINDING), 7);
}

TEST(shaders_report_their_text) {
    char text[8] = "*******";
    GLint length;
    GLuint shader = glCreateShader(GL_FRAGMENT_SHADER);
    EQUAL(GET(glGetShaderiv, shader, GL_SHADER_SOURCE_LENGTH), 0);
    glShaderSource(shader, 2, (const char *[]){"abXX", "cdef"}, (GLint[]){2, -1});
    EQUAL(GET(glGetShaderiv, shader, GL_SHADER_SOURCE_LENGTH), 7);
    glGetShaderSource(shader, 0, &length, text);
    CHECK(length == 0 && text[0] == '*');
    glGetShaderSource(shader, 4, &length, text);
    CHECK(length == 3 && !memcmp(text, "abc\0***", 8));
    glCompileShader(shader);
    CHECK(!GET(glGetShaderiv, shader, GL_COMPILE_STATUS) && GET(glGetShaderiv, shader, GL_INFO_LOG_LENGTH) > 1);
}

TEST(programs_report_their_variables) {
    GLuint program = use_program(NULL, "uniform lowp vec2 pair[3]; void main() { gl_FragColor = pair[2].xyxy; }");
    char name[16];
    GLint size, values[2];
    GLenum type;
    glGetActiveUniform(program, 0, sizeof name, NULL, &size, &type, name);
    CHECK(!strcmp(name, "pair[0]") && size == 3 && type == GL_FLOAT_VEC2);
    EQUAL(GET(glGetProgramiv, program, GL_ACTIVE_UNIFORM_MAX_LENGTH), 8);
    EQUAL(GET(glGetProgramiv, program, GL_ACTIVE_ATTRIBUTES), 1);
    EQUAL(glGetAttribLocation(program, "q"), -1);
    glUniform2fv(glGetUniformLocation(program, "pair[1]"), 2, (GLfloat[]){1, 2, 3, 4});
    glGetUniformiv(program, glGetUniformLocation(program, "pair[2]"), values);
    CHECK(values[0] == 3 && values[1] == 4);
    glGetShaderPrecisionFormat(GL_FRAGMENT_SHADER, GL_HIGH_FLOAT, values, &size);
    CHECK(values[0] == 127 && size == 23);
}
