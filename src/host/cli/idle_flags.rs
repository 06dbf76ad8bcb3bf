//! Refuses any flag that would have no effect on what a command has been asked to make.

use super::{Cli, CliCommand, DisplayArgs, ExportArgs, is_standard_stream};
use crate::settings::Resolution;
use crate::term::{ColorDepth, Glyphs};

/// What a command does if it is given no file to write.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Otherwise {
    PlaysLive,
    OnlyPrints,
}

/// A flag, whether it was given to no purpose, and what it needs.
type Rule = (&'static str, bool, &'static str);

const ANY_OUTPUT: &str = "a file to write, such as --cast FILE";

pub(super) fn check(cli: &Cli) -> Result<(), String> {
    let rules: Vec<Rule> = match &cli.command {
        None => {
            let is_dash = |path: &Option<_>| path.as_deref().is_some_and(is_standard_stream);
            vec![
                ("--cast -", is_dash(&cli.play.cast), "tour, fly, wander or replay"),
                ("--track", is_dash(&cli.play.track), "a file's name"),
            ]
        }
        Some(CliCommand::Tour(args)) => {
            of_export(&args.export, &args.display, Otherwise::PlaysLive)
        }
        Some(CliCommand::Fly(args)) => {
            of_export(&args.export, &args.display, Otherwise::OnlyPrints)
        }
        Some(CliCommand::Wander(args)) => {
            let (has_output, has_end) =
                (args.export.has_output(), args.duration.or(args.export.to).is_some());
            let own = [
                (
                    "--exit-on-key",
                    args.exit_on_key && has_output,
                    "a terminal, and no file to write",
                ),
                ("an export of endless wandering", has_output && !has_end, "--duration"),
            ];
            own.into_iter()
                .chain(of_export(&args.export, &args.display, Otherwise::PlaysLive))
                .collect()
        }
        Some(CliCommand::Replay(args)) => {
            let only_reports = args.report && !args.export.has_output();
            let own = [
                ("--speed", args.speed.is_some() && only_reports, ANY_OUTPUT),
                ("--to", args.export.to.is_some() && only_reports, ANY_OUTPUT),
            ];
            let otherwise = if args.report { Otherwise::OnlyPrints } else { Otherwise::PlaysLive };
            own.into_iter().chain(of_export(&args.export, &args.display, otherwise)).collect()
        }
        Some(CliCommand::Shot(args)) => vec![(
            "--color",
            has_fewer_colors(&args.display) && args.png.is_some(),
            "text, and a PNG has every colour",
        )],
        Some(_) => Vec::new(),
    };
    if let Some((flag, _, need)) = rules.into_iter().find(|&(_, is_idle, _)| is_idle) {
        return Err(format!("{flag} needs {need}"));
    }
    Ok(())
}

/// A flag that asks only for what an output has anyway, such as truecolour in a video, does apply.
fn of_export(export: &ExportArgs, display: &DisplayArgs, otherwise: Otherwise) -> Vec<Rule> {
    let is_live = otherwise == Otherwise::PlaysLive && !export.has_output();
    let has_cells = is_live || export.cast.is_some() || export.gif.is_some();
    let has_framebuffers = export.frames.is_some() && export.video_size.is_none();
    let has_window = has_cells || has_framebuffers;
    let has_picture = has_cells || export.video.is_some() || export.frames.is_some();
    let is_other_than_video = |is_given: bool, is_as_in_video: bool| {
        is_given && !has_window && !(has_picture && is_as_in_video)
    };
    let (cells, window, picture) = (
        "--cast or --gif",
        "--cast, --gif, or --frames with no --video-size",
        "--cast, --gif, --video or --frames",
    );
    let stray_dash = export
        .outputs()
        .into_iter()
        .find(|&(flag, path)| flag != "--cast" && path.is_some_and(is_standard_stream));
    let stray_dash = stray_dash
        .map(|(flag, _)| (flag, true, "a name; only --cast can write to standard output"));
    let rules = [
        (
            "--max-size",
            export.max_size.is_some()
                && export.cast.is_none()
                && export.gif.is_none()
                && export.video.is_none(),
            "--cast, --gif or --video",
        ),
        (
            "--video-size",
            export.video_size.is_some() && export.video.is_none() && export.frames.is_none(),
            "--video or --frames",
        ),
        (
            "--bandwidth",
            export.link.bandwidth.is_some() && !is_live && export.cast.is_none(),
            "--cast; a GIF has --gif-rate",
        ),
        ("--fps", export.fps.is_some() && !has_picture, picture),
        ("--camera", export.camera.is_some() && !has_picture && export.track.is_none(), picture),
        ("--hud", display.hud.is_some() && !has_picture, picture),
        (
            "--color",
            display.color.is_some() && !has_cells && (!has_picture || has_fewer_colors(display)),
            cells,
        ),
        (
            "--glyphs",
            is_other_than_video(display.glyphs.is_some(), display.glyphs == Some(Glyphs::Pixels)),
            window,
        ),
        (
            "--res",
            is_other_than_video(display.res.is_some(), display.res == Some(Resolution::Native)),
            window,
        ),
        ("--size", display.size.is_some() && !has_window, window),
    ];
    rules.into_iter().chain(stray_dash).collect()
}

fn has_fewer_colors(display: &DisplayArgs) -> bool {
    display.color.is_some_and(|depth| depth != ColorDepth::True)
}
