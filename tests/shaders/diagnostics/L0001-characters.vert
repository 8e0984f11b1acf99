/* 色 */	const float a = 1.0f; /* größe */ const float b = −1.0;
