// `continue` still steps, and `break` leaves only the innermost loop.
// run: skip = 1, stop = 3 -> result = 4 2 3
// run: skip = 0, stop = 9 -> result = 14 10 5
// run: skip = 7, stop = 0 -> result = 0 0 0
uniform int skip;
uniform int stop;
varying vec3 result;
void main() {
    float inner = 0.0, sum = 0.0;
    int i;
    for (i = 0; i < 5; i++) {
        if (i == stop) break;
        if (i == skip) continue;
        for (int j = 0; j < 5; j++) {
            if (j > i) break;
            inner++;
        }
        sum += float(i);
    }
    result = vec3(inner, sum, i);
}
