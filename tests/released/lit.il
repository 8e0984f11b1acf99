!!ESSLvp1.0
STRUCT t0 = Light {high vec3 toward, high float[2] gains};
STRUCT t1 = gl_DepthRangeParameters {high float near, high float far, high float diff};
PARAM  p0 : t0[2] = lights;
PARAM  p6 : high mat4 = transform;
INPUT  v0 : high vec4 = position;
INPUT  v3 : high mat2 = spin;
OUTPUT o0 : invariant high vec2 = uv;
OUTPUT o1 : high vec4 = gl_Position;
PARAM  p10 : t1 = gl_DepthRange;
OUTPUT o2 : medium float = gl_PointSize;
PARAM  c0 = {2, 0, 0, 0};
TEMP   r0;
main:
  MUL.H r0.xy, v4, v0.y;
  MAD.H r0.xy, v3, v0.x, r0;
  MUL.H o0.xy, r0, p4.x;
  MUL.H r0, p9, v0.w;
  MAD.H r0, p8, v0.z, r0;
  MAD.H r0, p7, v0.y, r0;
  MAD.H r0, p6, v0.x, r0;
  ADD.H o1, r0, p10.x;
  MOV.M o2.x, c0.x;
END
!!ESSLfp1.0
PARAM  s0 : low sampler2D = image;
PARAM  p0 : bool = on;
INPUT  v0 : invariant medium vec2 = uv;
OUTPUT o0 : medium vec4 = gl_FragColor;
INPUT  v1 : medium vec4 = gl_FragCoord;
PARAM  c0 = {0, 0.25, 0, 0};
TEMP   r0;
main:
  SEQ r0.x, p0.x, c0.x;
  KIL -r0.x;
  TEX.L r0, v0, s0, 2D;
  MAD.M o0, r0, v1.w, c0.y;
END
