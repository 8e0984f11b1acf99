!!ESSLfp1.0
OPTION invariant_outputs;
STRUCT t0 = {bool on, low samplerCube[2] sky};
STRUCT t1 = Light {high mat3 turn, t0[2] parts};
PARAM  p0, s1 : t1[2] = lights;
PARAM  s0 : low sampler2D = image;
PARAM  unused : high ivec3[7] = spare;
INPUT  v0 : medium vec2 = uv;
INPUT  v0.zw : invariant medium vec2 = st;
INPUT  v1 : bool = gl_FrontFacing;
OUTPUT o0 : medium vec4[2] = gl_FragData;
PARAM  c0 = {3, -0, 0.1, 1e-7};
PARAM  c1 = {inf, -inf, nan, -nan(1)};
PARAM  c2 = {16777216, 3.4028235e38, 1e-45, -2.5};
TEMP   r0, r1;
ADDRESS a0;
main:
  ARL a0.y, v1.x;
  FRCC_SAT.H r0.xw, -|p0[a0.y of 2 by 5].wzyx|;
  IF NE.x;
b1:
    TXD.L o0[a0.y of 2], r0, r1, -r1, s1[a0.y of 4], CUBE;
  ELSE;
b2:
    LOOP a0.x, c0;
b3:
      CAL f1_inner (GT.xwww);
b4:
      BRK;
b5:
    ENDLOOP;
b6:
  ENDIF;
b7:
  SWZ o1, v0, -z, w, 0, -1;
f1_inner:
  SCC r0;
  REP c0.x;
b9:
    CONT (LE);
b10:
    TEX r1, v0, s0, 2D;
  ENDREP;
b11:
  KIL -r1.w;
  RET (F);
f2_empty:
END
