struct Path { vec2 points[4]; };
Path straight();
