#include "harness.h"

#define ATTACHED(point) GET(glGetFramebufferAttachmentParameteriv, GL_FRAMEBUFFER, point, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME)

TEST(a_name_has_an_object_from_binding_to_deletion) {
    static const struct {
        void (*generate)(GLsizei, GLuint *), (*bind)(GLenum, GLuint), (*delete)(GLsizei, const GLuint *);
        GLboolean (*exists)(GLuint);
        GLenum target, binding;
    } kinds[] = {
        {glGenBuffers, glBindBuffer, glDeleteBuffers, glIsBuffer, GL_ARRAY_BUFFER, GL_ARRAY_BUFFER_BINDING},
        {glGenTextures, glBindTexture, glDeleteTextures, glIsTexture, GL_TEXTURE_2D, GL_TEXTURE_BINDING_2D},
        {glGenRenderbuffers, glBindRenderbuffer, glDeleteRenderbuffers, glIsRenderbuffer, GL_RENDERBUFFER, GL_RENDERBUFFER_BINDING},
        {glGenFramebuffers, glBindFramebuffer, glDeleteFramebuffers, glIsFramebuffer, GL_FRAMEBUFFER, GL_FRAMEBUFFER_BINDING},
    };
    for (int i = 0; i < 4; i++) {
        GLuint names[3] = {0};
        kinds[i].bind(kinds[i].target, 1);
        kinds[i].generate(2, names);
        CHECK(kinds[i].exists(1) && names[0] > 1 && names[1] > 1 && names[0] != names[1] && !kinds[i].exists(names[0]));
        kinds[i].bind(kinds[i].target, names[0]);
        EQUAL(GET(glGetIntegerv, kinds[i].binding), names[0]);
        kinds[i].delete(3, names);
        CHECK(!kinds[i].exists(names[0]) && GET(glGetIntegerv, kinds[i].binding) == 0);
    }
}

TEST(a_deleted_image_leaves_only_the_bound_framebuffer) {
    GLuint texture = new_texture(2, 0x11223344);
    for (GLuint framebuffer = 1; framebuffer <= 2; framebuffer++) {
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
    }
    glDeleteTextures(1, &texture);
    EQUAL(glCheckFramebufferStatus(GL_FRAMEBUFFER), GL_FRAMEBUFFER_INCOMPLETE_MISSING_ATTACHMENT);
    glBindTexture(GL_TEXTURE_CUBE_MAP, texture);
    glBindFramebuffer(GL_FRAMEBUFFER, 1);
    EQUAL(ATTACHED(GL_COLOR_ATTACHMENT0), texture);
    EQUAL(pixel(0, 0), 0x11223344);
}

TEST(an_offset_into_a_deleted_buffer_is_never_a_pointer) {
    use_program(NULL, "void main() { gl_FragColor = vec4(1); }");
    glBindBuffer(GL_ARRAY_BUFFER, 1);
    glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, 0, (void *)64);
    glEnableVertexAttribArray(0);
    glDeleteBuffers(1, (GLuint[]){1});
    EQUAL(GET(glGetVertexAttribiv, 0, GL_VERTEX_ATTRIB_ARRAY_BUFFER_BINDING), 0);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    EQUAL(pixel(4, 4), 0);
}

TEST(shaders_and_programs_last_while_in_use) {
    GLuint program = use_program(NULL, "void main() { gl_FragColor = vec4(1); }"), shaders[2];
    glGetAttachedShaders(program, 2, NULL, shaders);
    glDeleteShader(shaders[0]);
    glDeleteShader(shaders[1]);
    glDeleteProgram(program);
    CHECK(GET(glGetShaderiv, shaders[0], GL_DELETE_STATUS) == 1 && GET(glGetProgramiv, program, GL_DELETE_STATUS) == 1);
    glDetachShader(program, shaders[0]);
    CHECK(!glIsShader(shaders[0]) && glIsShader(shaders[1]));
    cover(0);
    EQUAL(pixel(0, 0), 0xFFFFFFFF);
    glUseProgram(0);
    CHECK(!glIsProgram(program) && !glIsShader(shaders[1]));
}

TEST(an_attached_shader_outlasts_the_deletion_of_many_others) {
    GLuint attached = glCreateShader(GL_VERTEX_SHADER), other;
    glAttachShader(glCreateProgram(), attached);
    glDeleteShader(attached);
    for (int i = 0; i < 100; i++) glDeleteShader(other = glCreateShader(GL_VERTEX_SHADER));
    CHECK(glIsShader(attached) && !glIsShader(other));
}

TEST(a_failed_link_keeps_the_current_executable) {
    GLuint program = use_program(NULL, "uniform lowp float u; void main() { gl_FragColor = vec4(u); }"), shader;
    GLint u = glGetUniformLocation(program, "u");
    glGetAttachedShaders(program, 1, NULL, &shader);
    glDetachShader(program, shader);
    glLinkProgram(program);
    CHECK(!GET(glGetProgramiv, program, GL_LINK_STATUS) && GET(glGetProgramiv, program, GL_INFO_LOG_LENGTH) > 1);
    glUniform1f(u, 1);
    cover(0);
    EQUAL(pixel(0, 0), 0xFFFFFFFF);
    FAILS(GL_INVALID_OPERATION, glUseProgram(program));
    glAttachShader(program, shader);
    glLinkProgram(program);
    cover(0);
    EQUAL(pixel(0, 0), 0);
}
