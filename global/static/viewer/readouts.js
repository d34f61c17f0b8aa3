// The figures, keys and names that lie over the picture, and the state of the controls below it.

import { element, elements } from "./elements.js";
import { gapAt } from "./runners.js";
import { seconds, signed } from "./words.js";

/**
 * Writing the same text again would lay the page out again.
 * @param {HTMLElement} target
 * @param {string} text
 */
function write(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

export class Readouts {
  /** @param {import("./runners.js").Runner[]} runners */
  constructor(runners) {
    this.runners = runners;
    this.keys = elements("[data-key]");
    this.tags = elements(".tag");
    this.buttons = elements("#runners button");
    this.modes = elements("[data-mode]");
    this.gaps = elements("#runners .gap");
  }

  /**
   * @param {import("./playhead.js").Playhead} playhead
   * @param {import("./cameras.js").Cameras} cameras
   * @param {(number[] | undefined)[]} places of the runners' names
   */
  show({ ms, isPlaying }, { track, followed, mode }, places) {
    const [pose, { fps, done, total }] = [track.poseAt(ms), track.statusAt(ms)];
    write(element("timer"), seconds(track.timerAt(ms)));
    write(element("charged"), ms >= track.playedMs && track.chargedMs > 0 ? `with ${seconds(track.chargedMs)} charged` : "");
    write(element("speed"), String(pose.speed));
    write(element("fps"), fps > 0 ? `${fps} fps` : "");
    write(element("progress"), total > 0 ? `${done} of ${total}` : "");
    for (const key of this.keys) key.classList.toggle("held", (pose.keys & Number(key.dataset.key)) !== 0);

    const gaps = this.runners.map(({ comparison }) => comparison && gapAt(comparison, this.runners[0].track.playedMs, ms));
    // Each figure is for the run that it stands by, so a rival's is the page's gap the other way round.
    const rivals = gaps.map((gap) => gap && { ...gap, gap: -gap.gap });
    this.gaps.forEach((target, index) => showGap(target, rivals[index]));
    showGap(element("behind"), followed === 0 ? gaps[1] : rivals[followed]);

    for (const [index, tag] of this.tags.entries()) {
      const place = index === followed && mode === "chase" ? undefined : places[index];
      tag.hidden = !place;
      if (place) Object.assign(tag.style, { left: `${100 * place[0]}%`, top: `${100 * place[1]}%` });
    }
    this.buttons.forEach((button, index) => button.setAttribute("aria-pressed", String(index === followed)));
    for (const button of this.modes) button.setAttribute("aria-pressed", String(button.dataset.mode === mode));
    write(element("play"), isPlaying ? "Pause" : "Play");
    element("seek", HTMLInputElement).valueAsNumber = ms;
  }
}

/**
 * @param {HTMLElement} target
 * @param {{ gap: number, isEstimate: boolean }} [gap]
 */
function showGap(target, gap) {
  write(target, gap ? signed(gap) : "");
  target.classList.toggle("lost", gap !== undefined && gap.gap > 0);
  target.classList.toggle("gained", gap !== undefined && gap.gap < 0);
}
