#include "harness.h"

#define STATUS glCheckFramebufferStatus(GL_FRAMEBUFFER)

TEST(completeness) {
    glBindFramebuffer(GL_FRAMEBUFFER, 1);
    attach_new_renderbuffer(GL_COLOR_ATTACHMENT0, GL_DEPTH_COMPONENT16, 4);
    EQUAL(STATUS, GL_FRAMEBUFFER_INCOMPLETE_ATTACHMENT);
    attach_new_renderbuffer(GL_COLOR_ATTACHMENT0, GL_RGBA4, 0);
    EQUAL(STATUS, GL_FRAMEBUFFER_INCOMPLETE_ATTACHMENT);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, new_texture(4, 0), 0);
    attach_new_renderbuffer(GL_STENCIL_ATTACHMENT, GL_STENCIL_INDEX8, 2);
    EQUAL(STATUS, GL_FRAMEBUFFER_INCOMPLETE_DIMENSIONS);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_STENCIL_INDEX8, 4, 4);
    EQUAL(STATUS, GL_FRAMEBUFFER_COMPLETE);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_LUMINANCE, 4, 4, 0, GL_LUMINANCE, GL_UNSIGNED_BYTE, NULL);
    EQUAL(STATUS, GL_FRAMEBUFFER_INCOMPLETE_ATTACHMENT);
}

TEST(each_colour_format_keeps_its_bits) {
    static const struct { GLenum format; GLint green_bits; GLuint color; } cases[] = {
        {GL_RGBA8_OES, 8, 0x21FF0012}, {GL_RGB8_OES, 8, 0x21FF00FF}, {GL_RGBA4, 4, 0x22FF0011},
        {GL_RGB5_A1, 5, 0x21FF0000}, {GL_RGB565, 6, 0x21FF00FF},
    };
    glBindFramebuffer(GL_FRAMEBUFFER, 1);
    for (int i = 0; i < 5; i++) {
        attach_new_renderbuffer(GL_COLOR_ATTACHMENT0, cases[i].format, 3);
        fill(0x21FF0012, 0);
        EQUAL(pixel(2, 2), cases[i].color);
        EQUAL(GET(glGetIntegerv, GL_GREEN_BITS), cases[i].green_bits);
        EQUAL(GET(glGetRenderbufferParameteriv, GL_RENDERBUFFER, GL_RENDERBUFFER_GREEN_SIZE), cases[i].green_bits);
    }
}

TEST(clearing_obeys_the_scissor_and_the_masks) {
    glEnable(GL_SCISSOR_TEST);
    glScissor(-2, 1, 4, 100);
    glColorMask(1, 0, 1, 1);
    glDepthMask(GL_FALSE);
    glClearColor(1, 1, 0, 1);
    glClearDepthf(0);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    CHECK(pixel(1, 1) == 0xFF0000FF && pixel(2, 1) == 0 && pixel(1, 0) == 0);
    glEnable(GL_DEPTH_TEST);
    fill(0x00FFFF00, 0);
    EQUAL(pixel(1, 1), 0x0000FF00);
}

TEST(depth_stencil_culling_and_blending) {
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_STENCIL_TEST);
    glStencilOp(GL_KEEP, GL_INCR, GL_KEEP);
    fill(0x10203040, 0);
    fill(0xFFFFFFFF, 0.5);
    EQUAL(pixel(3, 3), 0x10203040);
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_ONE, GL_ONE, GL_ZERO, GL_ONE);
    glStencilFunc(GL_EQUAL, 1, 255);
    fill(0x01010101, -0.5);
    EQUAL(pixel(3, 3), 0x11213140);
    glEnable(GL_CULL_FACE);
    glFrontFace(GL_CW);
    fill(0x01010101, -0.75);
    EQUAL(pixel(3, 3), 0x11213140);
}

TEST(a_texture_is_drawn_to_and_sampled_even_at_once) {
    glBindFramebuffer(GL_FRAMEBUFFER, 1);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, new_texture(8, 0), 0);
    fill(0x10203040, 0);
    use_program(NULL, "uniform sampler2D s; void main() { gl_FragColor = texture2D(s, vec2(0)).gbar; }");
    cover(0);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    cover(0);
    EQUAL(pixel(7, 7), 0x30401020);
}

TEST(draw_buffers_go_to_a_face_and_a_layer) {
    PFNGLDRAWBUFFERSEXTPROC draw_buffers = EXTENSION(PFNGLDRAWBUFFERSEXTPROC, "glDrawBuffersEXT");
    glBindTexture(GL_TEXTURE_CUBE_MAP, 1);
    for (GLenum face = GL_TEXTURE_CUBE_MAP_POSITIVE_X; face <= GL_TEXTURE_CUBE_MAP_NEGATIVE_Z; face++) {
        glTexImage2D(face, 0, GL_RGBA, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, "\0\0\0");
    }
    glActiveTexture(GL_TEXTURE1);
    glBindTexture(GL_TEXTURE_3D_OES, 2);
    glTexParameteri(GL_TEXTURE_3D_OES, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    EXTENSION(PFNGLTEXIMAGE3DOESPROC, "glTexImage3DOES")
    (GL_TEXTURE_3D_OES, 0, GL_RGBA, 1, 1, 2, 0, GL_RGBA, GL_UNSIGNED_BYTE, (GLuint[2]){0});
    glBindFramebuffer(GL_FRAMEBUFFER, 1);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT1_EXT, GL_TEXTURE_CUBE_MAP_NEGATIVE_Y, 1, 0);
    EXTENSION(PFNGLFRAMEBUFFERTEXTURE3DOESPROC, "glFramebufferTexture3DOES")
    (GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_3D_OES, 2, 0, 1);
    draw_buffers(2, (GLenum[]){GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1_EXT});
    use_program(NULL, "#extension GL_EXT_draw_buffers : require\n"
                      "void main() { gl_FragData[0] = vec4(1, 0, 0, 0); gl_FragData[1] = vec4(0, 1, 0, 0); }");
    cover(0);
    EQUAL(pixel(0, 0), 0xFF000000);

    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    GLuint program = use_program(NULL, "#extension GL_OES_texture_3D : require\n"
        "uniform samplerCube c; uniform lowp sampler3D v;"
        "void main() { gl_FragColor = textureCube(c, vec3(0, -1, 0)) + texture3D(v, vec3(0.75)); }");
    glUniform1i(glGetUniformLocation(program, "v"), 1);
    cover(0);
    EQUAL(pixel(0, 0), 0xFFFF0000);
}

TEST(reading_pads_rows_and_leaves_the_outside) {
    GLubyte bytes[12];
    fill(0x01020304, 0);
    memset(bytes, 9, sizeof bytes);
    glPixelStorei(GL_PACK_ALIGNMENT, 8);
    glReadPixels(7, -1, 1, 2, GL_RGBA, GL_UNSIGNED_BYTE, bytes);
    CHECK(!memcmp(bytes, (GLubyte[]){9, 9, 9, 9, 9, 9, 9, 9, 1, 2, 3, 4}, sizeof bytes));
    glReadPixels(-0x7FFFFFFF - 1, 0x7FFFFFFF, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, bytes);
    EQUAL(bytes[0], 9);
}
