#include "harness.h"

#define ENUM(...) FAILS(GL_INVALID_ENUM, __VA_ARGS__)
#define VALUE(...) FAILS(GL_INVALID_VALUE, __VA_ARGS__)
#define OPERATION(...) FAILS(GL_INVALID_OPERATION, __VA_ARGS__)
#define INCOMPLETE(...) FAILS(GL_INVALID_FRAMEBUFFER_OPERATION, __VA_ARGS__)

static GLint out[16];

TEST(the_first_error_is_kept_and_the_call_changes_nothing) {
    glBlendFuncSeparate(GL_DST_COLOR, GL_ONE, GL_ONE, GL_FRONT);
    glLineWidth(0);
    EQUAL(glGetError(), GL_INVALID_ENUM);
    EQUAL(GET(glGetIntegerv, GL_BLEND_SRC_RGB), GL_ONE);
}

TEST(errors_of_state) {
    ENUM(glEnable(GL_TEXTURE_2D));
    ENUM(glIsEnabled(GL_VIEWPORT));
    ENUM(glGetIntegerv(GL_RGBA, out));
    ENUM(glGetString(GL_VIEWPORT));
    ENUM(glBlendFunc(GL_ONE, GL_SRC_ALPHA_SATURATE));
    ENUM(glBlendEquation(GL_MIN_EXT));
    ENUM(glDepthFunc(GL_KEEP));
    ENUM(glStencilOp(GL_KEEP, GL_KEEP, GL_LESS));
    ENUM(glStencilMaskSeparate(GL_CW, 0));
    ENUM(glCullFace(GL_CW));
    ENUM(glFrontFace(GL_FRONT));
    ENUM(glHint(GL_GENERATE_MIPMAP_HINT, GL_NONE));
    VALUE(glPixelStorei(GL_PACK_ALIGNMENT, 3));
    VALUE(glViewport(0, 0, -1, 1));
    VALUE(glScissor(0, 0, 1, -1));
    VALUE(glClear(1));
}

TEST(errors_of_buffers_and_draws) {
    VALUE(glGenBuffers(-1, NULL));
    ENUM(glBindBuffer(GL_TEXTURE_2D, 1));
    CHECK(!glIsBuffer(1));
    OPERATION(glBufferData(GL_ARRAY_BUFFER, 4, NULL, GL_STATIC_DRAW));
    glBindBuffer(GL_ARRAY_BUFFER, 1);
    ENUM(glBufferData(GL_ARRAY_BUFFER, 4, NULL, GL_NONE));
    VALUE(glBufferData(GL_ARRAY_BUFFER, -4, NULL, GL_STATIC_DRAW));
    FAILS(GL_OUT_OF_MEMORY, glBufferData(GL_ARRAY_BUFFER, (size_t)-1 / 4, NULL, GL_STATIC_DRAW));
    glBufferData(GL_ARRAY_BUFFER, 4, NULL, GL_STATIC_DRAW);
    VALUE(glBufferSubData(GL_ARRAY_BUFFER, 2, 3, out));
    VALUE(glVertexAttribPointer(0, 5, GL_FLOAT, GL_FALSE, 0, NULL));
    ENUM(glVertexAttribPointer(0, 4, GL_INT, GL_FALSE, 0, NULL));
    VALUE(glVertexAttrib1f(GET(glGetIntegerv, GL_MAX_VERTEX_ATTRIBS), 0));
    ENUM(glDrawArrays(7, 0, 0));
    VALUE(glDrawArrays(GL_POINTS, 0, -1));
    ENUM(glDrawElements(GL_POINTS, 1, GL_FLOAT, out));
}

TEST(errors_of_textures) {
    GLint max = GET(glGetIntegerv, GL_MAX_TEXTURE_SIZE);
    OPERATION(glBindTexture(GL_TEXTURE_CUBE_MAP, new_texture(2, 0)));
    ENUM(glActiveTexture(GL_TEXTURE0 + GET(glGetIntegerv, GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS)));
    ENUM(glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_LINEAR_MIPMAP_LINEAR));
    ENUM(glTexParameteri(GL_TEXTURE_EXTERNAL_OES, GL_TEXTURE_WRAP_S, GL_REPEAT));
    ENUM(glTexImage2D(GL_TEXTURE_CUBE_MAP, 0, GL_RGB, 1, 1, 0, GL_RGB, GL_UNSIGNED_BYTE, NULL));
    ENUM(glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB, 1, 1, 0, GL_RGB, GL_SHORT, NULL));
    VALUE(glTexImage2D(GL_TEXTURE_2D, 0, GL_NONE, 1, 1, 0, GL_RGB, GL_UNSIGNED_BYTE, NULL));
    VALUE(glTexImage2D(GL_TEXTURE_2D, 1, GL_RGB, max, 1, 0, GL_RGB, GL_UNSIGNED_BYTE, NULL));
    VALUE(glTexImage2D(GL_TEXTURE_2D, 40, GL_RGB, 0, 0, 0, GL_RGB, GL_UNSIGNED_BYTE, NULL));
    VALUE(glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB, 1, 1, 1, GL_RGB, GL_UNSIGNED_BYTE, NULL));
    VALUE(glTexImage2D(GL_TEXTURE_CUBE_MAP_NEGATIVE_Z, 0, GL_RGB, 1, 2, 0, GL_RGB, GL_UNSIGNED_BYTE, NULL));
    OPERATION(glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 1, 1, 0, GL_RGB, GL_UNSIGNED_BYTE, NULL));
    OPERATION(glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 1, 1, 0, GL_RGBA, GL_UNSIGNED_SHORT_5_6_5, NULL));
    VALUE(glTexSubImage2D(GL_TEXTURE_2D, 0, 1, 0, 2, 1, GL_RGBA, GL_UNSIGNED_BYTE, out));
    VALUE(glTexSubImage2D(GL_TEXTURE_2D, 0, 0x7FFFFFFF, 0, 0x7FFFFFFF, 1, GL_RGBA, GL_UNSIGNED_BYTE, out));
    OPERATION(glTexSubImage2D(GL_TEXTURE_2D, 1, 0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, out));
    OPERATION(glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 1, 1, GL_RGB, GL_UNSIGNED_BYTE, out));
    ENUM(glCompressedTexImage2D(GL_TEXTURE_2D, 0, GL_NONE, 0, 0, 0, 0, NULL));
    glTexImage2D(GL_TEXTURE_CUBE_MAP_POSITIVE_X, 0, GL_RGB, 1, 1, 0, GL_RGB, GL_UNSIGNED_BYTE, NULL);
    OPERATION(glGenerateMipmap(GL_TEXTURE_CUBE_MAP));
}

TEST(errors_of_framebuffers) {
    GLuint texture = new_texture(2, 0);
    OPERATION(glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0));
    OPERATION(glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA4, 1, 1));
    OPERATION(glReadPixels(0, 0, 1, 1, GL_ALPHA, GL_UNSIGNED_BYTE, out));
    glBindFramebuffer(GL_FRAMEBUFFER, 1);
    INCOMPLETE(glClear(GL_COLOR_BUFFER_BIT));
    INCOMPLETE(glDrawArrays(GL_POINTS, 0, 1));
    INCOMPLETE(pixel(0, 0));
    INCOMPLETE(glCopyTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 0, 0, 1, 1));
    ENUM(glFramebufferTexture2D(GL_FRAMEBUFFER, GL_BACK, GL_TEXTURE_2D, texture, 0));
    VALUE(glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 1));
    OPERATION(glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_CUBE_MAP_POSITIVE_X, texture, 0));
    OPERATION(glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, 9));
    ENUM(GET(glGetFramebufferAttachmentParameteriv, GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME));
    attach_new_renderbuffer(GL_COLOR_ATTACHMENT0, GL_RGB565, 2);
    ENUM(glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA, 1, 1));
    VALUE(glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA4, GET(glGetIntegerv, GL_MAX_RENDERBUFFER_SIZE) + 1, 1));
    OPERATION(glCopyTexImage2D(GL_TEXTURE_2D, 0, GL_ALPHA, 0, 0, 1, 1, 0));
    OPERATION(EXTENSION(PFNGLDRAWBUFFERSEXTPROC, "glDrawBuffersEXT")(1, (GLenum[]){GL_COLOR_ATTACHMENT1_EXT}));
}

TEST(errors_of_programs) {
    GLuint shader = new_shader(GL_VERTEX_SHADER, "void main() {}"), empty = glCreateProgram();
    ENUM(EQUAL(glCreateShader(GL_NONE), 0));
    VALUE(glCompileShader(999));
    OPERATION(glCompileShader(empty));
    OPERATION(glDeleteProgram(shader));
    OPERATION(glAttachShader(shader, shader));
    OPERATION(glDetachShader(empty, shader));
    glAttachShader(empty, shader);
    OPERATION(glAttachShader(empty, glCreateShader(GL_VERTEX_SHADER)));
    OPERATION(glUseProgram(empty));
    OPERATION(EQUAL(glGetUniformLocation(empty, "u"), -1));
    OPERATION(glBindAttribLocation(empty, 0, "gl_Vertex"));
    VALUE(glGetActiveUniform(empty, 0, 0, NULL, NULL, NULL, NULL));
    VALUE(glGetShaderSource(shader, -1, NULL, NULL));
    OPERATION(glUniform1f(-1, 0));

    GLuint program = use_program(NULL, "uniform sampler2D s; uniform samplerCube c; uniform lowp mat2 m;"
                                       "void main() { gl_FragColor = texture2D(s, m[0]) + textureCube(c, vec3(1)); }");
    GLint s = glGetUniformLocation(program, "s"), m = glGetUniformLocation(program, "m");
    glUniform1f(-1, 0);
    OPERATION(glUniform1f(s, 0));
    VALUE(glUniform1i(s, 9999));
    VALUE(glUniform1iv(s, -1, out));
    VALUE(glUniformMatrix2fv(m, 1, GL_TRUE, (float[4]){0}));
    OPERATION(cover(0));
    glValidateProgram(program);
    EQUAL(GET(glGetProgramiv, program, GL_VALIDATE_STATUS), GL_FALSE);
    glUniform1i(s, 1);
    glValidateProgram(program);
    EQUAL(GET(glGetProgramiv, program, GL_VALIDATE_STATUS), GL_TRUE);
}
