#include "harness.h"

static const char SHOW_2X2[] = "uniform sampler2D s; void main() { gl_FragColor = texture2D(s, gl_FragCoord.xy / 2.0); }";

TEST(uploads_are_unpacked_converted_and_copied) {
    use_program(NULL, SHOW_2X2);
    new_texture(1, 0);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB, 2, 2, 0, GL_RGB, GL_UNSIGNED_BYTE, "\1\2\3\4\5\6..\7\10\11\12\13\14");
    glTexSubImage2D(GL_TEXTURE_2D, 0, 1, 0, 1, 1, GL_RGB, GL_UNSIGNED_SHORT_5_6_5, (GLushort[]){0xF800});
    cover(0);
    CHECK(pixel(0, 0) == 0x010203FF && pixel(1, 0) == 0xFF0000FF && pixel(0, 1) == 0x070809FF);
    glCopyTexImage2D(GL_TEXTURE_2D, 0, GL_LUMINANCE, 0, 1, 2, 2, 0);
    glCopyTexSubImage2D(GL_TEXTURE_2D, 0, 1, 1, 0, 0, 1, 1);
    cover(0);
    CHECK(pixel(0, 0) == 0x070707FF && pixel(1, 1) == 0x010101FF);
}

TEST(a_texture_is_black_until_it_has_its_mipmaps) {
    use_program(NULL, SHOW_2X2);
    new_texture(8, 0x10203040);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    cover(0);
    EQUAL(pixel(0, 0), 0x000000FF);
    glGenerateMipmap(GL_TEXTURE_2D);
    cover(0);
    EQUAL(pixel(0, 0), 0x10203040);
    glTexSubImage2D(GL_TEXTURE_2D, 2, 0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, "\1\2\3\4");
    cover(0);
    EQUAL(pixel(0, 0), 0x01020304);
}

TEST(vertices_come_from_buffers_pointers_and_constants) {
    GLuint program = use_program(
        "attribute vec4 p, a, b; varying vec4 c; void main() { gl_Position = p; gl_PointSize = 1.0; c = a + b; }",
        "varying lowp vec4 c; void main() { gl_FragColor = c; }");
    GLint a = glGetAttribLocation(program, "a");
    glVertexAttribPointer(a, 2, GL_UNSIGNED_BYTE, GL_TRUE, 3, "\1\2.\3\4.\5\6");
    glEnableVertexAttribArray(a);
    glVertexAttrib4f(glGetAttribLocation(program, "b"), 0, 0, 1, 0);
    glBindBuffer(GL_ARRAY_BUFFER, 1);
    glBufferData(GL_ARRAY_BUFFER, 28, NULL, GL_STATIC_DRAW);
    glBufferSubData(GL_ARRAY_BUFFER, 4, 24, (GLfixed[]){0x2000, 0x2000, 0x6000, 0x2000, 0xA000, 0x2000});
    glVertexAttribPointer(0, 2, GL_FIXED, GL_FALSE, 0, (void *)4);
    glEnableVertexAttribArray(0);
    glDrawElements(GL_POINTS, 1, GL_UNSIGNED_INT, (GLuint[]){2});
    CHECK(pixel(6, 4) == 0x0506FFFF && pixel(5, 4) == 0);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, 2);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, 4, (GLushort[]){0, 1}, GL_STATIC_DRAW);
    glDrawElements(GL_POINTS, 1, GL_UNSIGNED_SHORT, (void *)2);
    CHECK(pixel(5, 4) == 0x0304FFFF && pixel(4, 4) == 0);
    glDrawElements(GL_POINTS, 100, GL_UNSIGNED_SHORT, (void *)400);
}

TEST(a_buffer_is_written_through_its_mapping) {
    PFNGLMAPBUFFEROESPROC map = EXTENSION(PFNGLMAPBUFFEROESPROC, "glMapBufferOES");
    PFNGLUNMAPBUFFEROESPROC unmap = EXTENSION(PFNGLUNMAPBUFFEROESPROC, "glUnmapBufferOES");
    glBindBuffer(GL_ARRAY_BUFFER, 1);
    glBufferData(GL_ARRAY_BUFFER, 6, NULL, GL_STREAM_DRAW);
    memcpy(map(GL_ARRAY_BUFFER, GL_WRITE_ONLY_OES), (GLbyte[]){-1, -1, 3, -1, -1, 3}, 6);
    EQUAL(GET(glGetBufferParameteriv, GL_ARRAY_BUFFER, GL_BUFFER_MAPPED_OES), GL_TRUE);
    FAILS(GL_INVALID_OPERATION, glBufferSubData(GL_ARRAY_BUFFER, 0, 1, ""));
    CHECK(unmap(GL_ARRAY_BUFFER));
    FAILS(GL_INVALID_OPERATION, CHECK(!unmap(GL_ARRAY_BUFFER)));
    use_program(NULL, "void main() { gl_FragColor = vec4(1); }");
    glVertexAttribPointer(0, 2, GL_BYTE, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    EQUAL(pixel(7, 7), 0xFFFFFFFF);
}

TEST(shaders_see_the_depth_range_and_write_depth) {
    glEnable(GL_DEPTH_TEST);
    glDepthRangef(0.2, 0.6);
    use_program(NULL, "#extension GL_EXT_frag_depth : require\n"
        "void main() { gl_FragColor = vec4(gl_DepthRange.near, gl_DepthRange.far, gl_FragCoord.z, 1); gl_FragDepthEXT = 0.1; }");
    cover(0);
    fill(0, -1);
    EQUAL(pixel(0, 0), 0x339966FF);
}

TEST(a_draw_that_would_never_end_is_an_error) {
    use_program(NULL, "precision highp float; uniform float one;"
        "void main() { float x = gl_FragCoord.x; while (one < 1.0) while (x < 99.0) x = sin(x); gl_FragColor = vec4(x); }");
    FAILS(GL_OUT_OF_MEMORY, cover(0));
}
