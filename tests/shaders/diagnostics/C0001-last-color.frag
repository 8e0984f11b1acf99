// profile: es3
#extension GL_EXT_shader_framebuffer_fetch : require
#extension GL_ARM_shader_framebuffer_fetch : require
lowp vec3 gl_LastFragColorARM;
void main() { gl_FragColor = gl_LastFragData[0]; }
lowp vec4 gl_LastFragData[gl_MaxDrawBuffers];
