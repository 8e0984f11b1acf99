//! Keeps true the shader that `docs/code-generator.md` follows through the passes.

use crate::cli::Folder;
use crate::harness::snapshot;
use esslc::CompilerPass;

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/code-generator.md");
const PROMPT: &str = "```console\n$ esslc ";
const FENCE: &str = "```";

/// With `ESSLC_BLESS` set, this rewrites the page's listings. Its prose then has to be read again.
#[test]
fn each_listing_is_what_its_command_prints() {
    let stored = std::fs::read_to_string(PAGE).unwrap().replace("\r\n", "\n");
    let (source, _) = stored.split_once("```glsl\n").unwrap().1.split_once(FENCE).unwrap();
    let folder = Folder::new();
    folder.write("trail.frag", source);

    let mut parts = stored.split(PROMPT);
    let mut current = parts.next().unwrap().to_owned();
    let mut commands = Vec::new();
    for part in parts {
        let (command, rest) = part.split_once('\n').unwrap();
        let (_, prose) = rest.split_once(FENCE).unwrap();
        current.extend([PROMPT, command, "\n", &folder.output(command), FENCE, prose]);
        commands.push(command);
    }

    let after_each_pass =
        CompilerPass::ALL.iter().map(|pass| format!("trail.frag --print-after {}", pass.name()));
    assert_eq!(commands, after_each_pass.chain(["trail.frag".into()]).collect::<Vec<_>>());
    if std::env::var_os("ESSLC_BLESS").is_some() {
        return std::fs::write(PAGE, current).unwrap();
    }
    assert!(stored == current, "docs/code-generator.md is stale: run this test with ESSLC_BLESS=1");
}

#[test]
fn jumps_calls_and_windows_are_printed() {
    let folder = Folder::new();
    let source = "
        precision highp float;
        uniform vec2 table[3];
        varying vec2 v;
        float pick(int i) { return -abs(table[i].y); }
        void main() {
            for (int i = 0; i < 3; i++) {
                if (v.x < 0.0) break;
                if (v.y == 0.0) continue;
                if (pick(i) < v.x) discard;
            }
        }";
    folder.write("all.frag", source);
    snapshot("ssa/jumps-and-calls", &folder.output("all.frag -O0 --profile lenient --print-after prune"));
}

#[test]
fn only_a_known_pass_on_source_can_be_printed() {
    let folder = Folder::new();
    folder.fails("a.frag --print-after parse", 2, "lower, prune, fuse");
    folder.fails("a.frag --print-after fuse --emit arb", 2, "cannot be used with");
    folder.write("a.il", folder.output("a.frag"));
    folder.fails("a.il --print-after fuse", 2, "a.il is not GLSL");
}
