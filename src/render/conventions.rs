//! The one table of what a preview gives the uniforms and attributes that nothing has set, by their names.

use Value::*;

/// What a uniform is given. It takes as many of the four numbers as its type has.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Value {
    /// The same number in each component.
    All(f64),
    Fixed([f64; 4]),
    /// Of the picture: the width and the height, then 1 in a vector of three, or their reciprocals in one of four.
    PictureSize,
    PictureHeight,
    /// As `PictureSize`, of a texture.
    TextureSize,
    /// The reciprocals of a texture's width and height, then the two themselves.
    TexelSize,
    /// The picture's width and height, 1 and 0. To PixiJS the 1 says which way is up.
    UprightTarget,
    /// 0, 0, and the picture's width and height.
    Viewport,
    /// The texture coordinates of the centres of the first texel and of the last.
    TexelCentres,
    /// The picture's width over its height.
    Aspect,
    /// The picture's centre in pixels, then its negative, which to Shadertoy is a click there that has ended.
    Centre,
}

/// Not whole, so that `fract(time)` and `sin(PI * time)` are not zero.
const TIME: f64 = 2.5;
const FRAME_RATE: f64 = 60.0;

const fn grey(level: f64) -> Value {
    Fixed([level, level, level, 1.0])
}

/// The first row with a pattern that fits a name gives its value. [`Name::fits`] explains the patterns.
#[rustfmt::skip]
const UNIFORMS: &[(&str, Value)] = &[
    ("*texelSize *pixelSize *invSize *inverseSize *invResolution *texel *pixelStep", TexelSize),
    ("*channelResolution *texResolution *textureResolution *texSize *textureSize *imageSize *mapSize *inputSize *sourceSize \
      originalSize videoSize inputPixel", TextureSize),
    ("*resolution res *screenSize *viewportSize *windowSize *canvasSize *renderSize *viewSize *outputSize \
      dimensions screen screenParams *screenWidth renderWidth", PictureSize),
    ("*screenHeight renderHeight", PictureHeight),
    ("outputTexture filterArea", UprightTarget),
    ("viewport outputFrame globalFrame", Viewport),
    ("inputClamp filterClamp", TexelCentres),
    ("aspect *aspectRatio", Aspect),
    ("u_mouse iMouse *mousePos *mousePosition", Centre),
    ("mouse", All(0.5)),
    ("*timeDelta *deltaTime delta dt", All(1.0 / FRAME_RATE)),
    ("*time timer seconds elapsed", All(TIME)),
    ("*frameRate fps", All(FRAME_RATE)),
    ("frame *frameCount *frameIndex *frameNumber", All(TIME * FRAME_RATE)),
    ("date", Fixed([2000.0, 0.0, 1.0, 43_200.0 + TIME])),
    ("*sampleRate", All(44_100.0)),
    ("*ST", Fixed([1.0, 1.0, 0.0, 0.0])),
    ("camera *cameraPos *cameraPosition viewPos viewPosition *eyePos *eyePosition", Fixed([0.0, 0.0, 3.0, 1.0])),
    ("light *lightPos *lightPosition *lightsPosition", Fixed([1.0, 1.0, 2.0, 1.0])),
    ("*lightDir *lightDirection *lightsDirection *sunDirection", Fixed([0.48, 0.6, 0.64, 0.0])),
    ("near *cameraNear *nearClip zNear", All(0.1)),
    ("fogNear fogStart", All(10.0)),
    ("far *cameraFar *farClip zFar fogFar fogEnd", All(100.0)),
    ("*shininess *specularPower", All(32.0)),
    ("*roughness", All(0.5)),
    ("size *pointSize", All(8.0)),
    ("*alpha *opacity *scale *zoom *intensity *strength *brightness *contrast *saturation *exposure *gain *speed *gamma \
      *repeat *tiling *pixelRatio *baseInfluence frameDirection", All(1.0)),
    ("*emissive *emissiveColor *emissionColor", grey(0.0)),
    ("*ambient *ambientColor *ambientCol *ambientLightColor *specular *specularColor *specColor *background \
      *backgroundColor bgColor *shadowColor color2", grey(0.2)),
    ("*tint *color *colour *col *diffuse *albedo", All(1.0)),
];

impl Value {
    /// Its numbers for a type of this many rows, given the widths and heights that it may be about.
    pub fn numbers(self, rows: usize, picture: [u32; 2], texture: [u32; 2]) -> [f64; 4] {
        let ([width, height], [across, up]) = (picture.map(f64::from), texture.map(f64::from));
        let size = |x: f64, y: f64| [x, y, if rows == 4 { 1.0 / x } else { 1.0 }, 1.0 / y];
        match self {
            All(number) => [number; 4],
            Fixed(numbers) => numbers,
            PictureSize => size(width, height),
            PictureHeight => [height; 4],
            TextureSize => size(across, up),
            TexelSize => [1.0 / across, 1.0 / up, across, up],
            UprightTarget => [width, height, 1.0, 0.0],
            Viewport if rows == 4 => [0.0, 0.0, width, height],
            Viewport => size(width, height),
            TexelCentres => [0.5 / across, 0.5 / up, 1.0 - 0.5 / across, 1.0 - 0.5 / up],
            Aspect => [width / height, 1.0, 1.0, 1.0],
            Centre => [width / 2.0, height / 2.0, -width / 2.0, -height / 2.0],
        }
    }
}

/// The words of a name, in lower case and without numbers or indices: `u_tex0Size` is `u`, `tex` and `size`.
pub(super) struct Name {
    words: Vec<String>,
    /// The number that it ends with, if any.
    number: String,
    /// Where the words of its last member start.
    member: usize,
}

impl Name {
    pub fn new(text: &str) -> Name {
        let number = text[text.trim_end_matches(|c: char| c.is_ascii_digit()).len()..].into();
        let mut name = Name { words: Vec::new(), number, member: 0 };
        let bytes = text.as_bytes();
        for (index, &byte) in bytes.iter().enumerate() {
            let before = index.checked_sub(1).map_or(b'_', |before| bytes[before]);
            let starts_word = !before.is_ascii_alphabetic()
                || byte.is_ascii_uppercase()
                    && (before.is_ascii_lowercase()
                        || bytes.get(index + 1).is_some_and(u8::is_ascii_lowercase));
            match name.words.last_mut() {
                _ if byte == b'.' => name.member = name.words.len(),
                _ if !byte.is_ascii_alphabetic() => {}
                Some(word) if !starts_word => word.push(byte.to_ascii_lowercase().into()),
                _ => name.words.push(char::from(byte.to_ascii_lowercase()).into()),
            }
        }
        name
    }

    /// Whether it fits any of some patterns, which spaces divide. Case and underscores do not count, nor does a number
    /// that the pattern lacks. A `*` stands for any words. Without one, only a struct's name and a word of one letter
    /// may come first.
    pub fn fits(&self, patterns: &str) -> bool {
        let has_prefix = self.words.get(self.member).is_some_and(|word| word.len() == 1);
        patterns.split_whitespace().any(|pattern| {
            let ending = pattern.replace(['*', '_'], "").to_lowercase();
            let letters = ending.strip_suffix(&self.number).unwrap_or(&ending);
            let mut starts = match pattern.starts_with('*') {
                true => self.words.len().saturating_sub(letters.len())..self.words.len(),
                false => self.member..self.member + 1 + usize::from(has_prefix),
            };
            starts.any(|start| self.words[start..].iter().flat_map(|word| word.bytes()).eq(letters.bytes()))
        })
    }

    /// What a uniform of this name is given, unless it is a matrix or a truth value.
    pub fn uniform_value(&self) -> Option<Value> {
        UNIFORMS.iter().find(|(patterns, _)| self.fits(patterns)).map(|&(_, value)| value)
    }
}

/// An attribute or a varying for which a preview has something better than the quad's own coordinates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum VertexData {
    Normal,
    Tangent,
    Color,
}

impl VertexData {
    pub fn named(name: &str) -> Option<VertexData> {
        let patterns = [
            ("*normal *normals *normalW *normalDirection", VertexData::Normal),
            ("*tangent *tangentW", VertexData::Tangent),
            ("*color *colors *colour *tint vtxcolor", VertexData::Color),
        ];
        let name = Name::new(name);
        patterns.into_iter().find_map(|(patterns, data)| name.fits(patterns).then_some(data))
    }

    /// Its value at a corner of the quad, whose coordinates are 0 or 1.
    pub fn at(self, [s, t]: [f64; 2]) -> [f64; 4] {
        match self {
            // Those of a dome, so that lighting varies.
            VertexData::Normal => [s - 0.5, t - 0.5, std::f64::consts::FRAC_1_SQRT_2, 0.0],
            VertexData::Tangent => [1.0, 0.0, 0.0, 1.0],
            VertexData::Color => [1.0; 4],
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn describe(value: Value) -> String {
        let text = match value {
            All(number) => return format!("{}", (number * 1e4).round() / 1e4),
            Fixed([x, y, z, w]) => return format!("({x}, {y}, {z}, {w})"),
            PictureSize => "the picture's size",
            PictureHeight => "the picture's height",
            TextureSize => "a texture's size",
            TexelSize => "(1 / w, 1 / h, w, h) of a texture",
            UprightTarget => "(w, h, 1, 0) of the picture",
            Viewport => "(0, 0, w, h) of the picture, or its size if shorter",
            TexelCentres => "the centres of a texture's first and last texels",
            Aspect => "(w / h, 1, 1, 1) of the picture",
            Centre => "(w / 2, h / 2, -w / 2, -h / 2) of the picture",
        };
        text.into()
    }

    #[test]
    fn the_manual_lists_the_conventions() {
        let mut table = "\n| names | value |\n| --- | --- |\n".to_owned();
        for &(patterns, value) in UNIFORMS {
            let names: Vec<_> = patterns.split_whitespace().map(|pattern| format!("`{pattern}`")).collect();
            table += &format!("| {} | {} |\n", names.join(", "), describe(value));
        }
        crate::manual::assert_ends_with("previews.md", "### The table\n", &table);
    }

    #[test]
    fn no_pattern_is_hidden_by_an_earlier_row() {
        for &(patterns, value) in UNIFORMS {
            for pattern in patterns.split_whitespace() {
                assert_eq!(
                    Name::new(pattern.trim_start_matches('*')).uniform_value(),
                    Some(value),
                    "{pattern}"
                );
            }
        }
    }

    #[test]
    fn patterns_fit_whole_words() {
        let value = |name| Name::new(name).uniform_value();
        for name in ["u_time", "iGlobalTime", "TIME", "_Time", "params.time", "iChannelTime[0]", "time2"] {
            assert_eq!(value(name), Some(All(TIME)), "{name}");
        }
        assert_eq!(value("light0Position"), value("lights.u_light"));
        assert_eq!((value("color1"), value("u_color2")), (Some(All(1.0)), Some(grey(0.2))));
        assert_eq!(["lifetime", "timeScaleX", "keyFrame", "protocol", "_", "u"].map(value), [None; 6]);
    }
}
