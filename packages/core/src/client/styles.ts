/** Adds a style sheet for as long as the plugin is loaded. */
export function addStyles(ctx: { effect(start: () => () => void): void }, css: string): void {
  ctx.effect(() => {
    const sheet = document.head.appendChild(Object.assign(document.createElement('style'), { textContent: css }))
    return () => sheet.remove()
  })
}

/** Colours and font sizes are the host's tokens, so the cards follow its theme and its Font size setting. */
export const CARD_STYLES: string = `
.lean-card {
  box-sizing: border-box; display: flex; flex-direction: column; gap: 10px; min-width: 0; padding: 12px 14px;
  border: 1px solid var(--dsw-alias-border-l2); border-radius: 12px; background: var(--dsw-alias-bg-layer-1);
  color: var(--dsw-alias-label-primary); font: var(--dsh-content-font-size-secondary, 13px)/1.55 var(--dsw-font-family);
  text-align: left;
}
.lean-card[data-failed] strong { color: var(--dsw-alias-state-error-primary); }
.lean-card header { display: flex; flex-direction: column; gap: 2px; }
.lean-card header code { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; color: var(--dsw-alias-label-tertiary); }
.lean-card strong { font-weight: 600; }
.lean-card :is(strong, p, dd) { margin: 0; white-space: pre-wrap; overflow-wrap: anywhere; }
.lean-card :is(code, pre) { font: 0.92em/1.5 var(--ds-font-family-code); }
.lean-card pre {
  margin: 0; padding: 8px 10px; max-height: 320px; overflow: auto; border-radius: 8px;
  background: var(--dsw-alias-markdown-code-block); white-space: pre-wrap; overflow-wrap: anywhere;
}
.lean-card :is([data-tone='muted'], dt, th, [role='status']) { color: var(--dsw-alias-label-secondary); }
.lean-card [data-tone='warning'] { padding-left: 8px; border-left: 3px solid var(--dsw-alias-state-warn-primary); }
.lean-card dl { display: grid; grid-template-columns: fit-content(40%) 1fr; gap: 2px 16px; margin: 0; }
.lean-card table { width: 100%; border-collapse: collapse; }
.lean-card :is(th, td) { padding: 3px 12px 3px 0; text-align: left; vertical-align: top; }
.lean-card th {
  position: sticky; top: 0; font-weight: 500; white-space: nowrap; background: var(--dsw-alias-bg-layer-1);
  box-shadow: 0 1px var(--dsw-alias-border-l2);
}
.lean-card .lean-number { text-align: right; font-variant-numeric: tabular-nums; }
.lean-card :is(input, button, select, textarea) {
  padding: 4px 10px; border: 1px solid var(--dsw-alias-border-l3); border-radius: 8px;
  background: transparent; color: inherit; font: inherit;
}
.lean-card input { flex: 1; min-width: 0; }
.lean-card :is(button, summary) { cursor: pointer; }
.lean-card button:disabled { opacity: 0.5; cursor: default; }
.lean-card button:enabled:hover { background: var(--dsw-alias-interactive-bg-hover); }
.lean-card :focus-visible { outline: 2px solid var(--dsw-alias-state-business-primary); outline-offset: 1px; }
.lean-row { display: flex; flex-wrap: wrap; align-items: center; gap: 8px; }
.lean-scroll { max-height: 340px; overflow: auto; }
.lean-bars th { position: static !important; }
.lean-bars i { display: block; height: 6px; margin: 2px 0; border-radius: 3px; background: var(--dsw-alias-label-caption); }
.lean-bars i[data-now] { background: var(--dsw-alias-state-business-primary); }
.lean-bars th i { display: inline-block; width: 10px; }
.lean-bars td[aria-hidden] { width: 42%; }
.lean-fold > :not(summary) { margin-top: 10px !important; }
.lean-figures { display: grid; grid-template-columns: repeat(4, auto); gap: 6px 16px; }
.lean-figures b { font-size: 1.2em; font-weight: 600; }
.lean-figures span { display: inline-block; }
.lean-lists { columns: 280px; gap: 24px; margin-bottom: -8px; }
.lean-lists > div { break-inside: avoid; padding-bottom: 8px; }
.lean-lists:empty { display: none; }
.lean-lists ul {
  display: grid; grid-template-columns: auto minmax(0, 1fr) auto; gap: 0 10px; max-height: 7.2em; overflow: auto;
  margin: 2px 0 0; padding: 2px 0 0; border-top: 1px solid var(--dsw-alias-border-l2);
}
.lean-lists li { display: contents; }
.lean-lists li > * { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
/* The chat scrolls to a card's end, so a tall one would hide its own headline. */
.lean-card:has(.lean-figures) { max-height: max(320px, 100vh - 250px); overflow: auto; }
.lean-stacks { margin: 0; }
.lean-stacks figcaption { display: flex; justify-content: space-between; gap: 0 16px; white-space: nowrap; }
.lean-stacks figcaption span { color: var(--dsw-alias-label-secondary); }
.lean-stacks output { overflow: hidden; text-overflow: ellipsis; }
.lean-stacks [role='slider'] { display: flex; gap: 2px; height: 96px; padding-top: 14px; border-bottom: 1px solid var(--dsw-alias-border-l3); }
.lean-stacks [data-dense] { gap: 0; }
.lean-stacks [role='slider'] > span { position: relative; display: flex; flex: 1; flex-direction: column-reverse; max-width: 56px; }
.lean-stacks [data-picked] { background: var(--dsw-alias-interactive-bg-hover); filter: brightness(1.15); }
.lean-stacks [data-marked]::before {
  content: '▼'; position: absolute; z-index: 1; inset: -14px auto 0 50%; translate: -50%; font-size: 10px; line-height: 14px;
  background: linear-gradient(currentColor 0 0) center 10px / 1px 100% no-repeat; pointer-events: none;
}
.lean-stacks :is(b, [data-marked]) { color: var(--dsw-alias-state-error-primary); font-size: 10px; }
.lean-stacks ul { display: flex; flex-wrap: wrap; gap: 0 12px; margin: 6px 0 0; padding: 0; list-style: none; font-size: 0.92em; overflow-wrap: anywhere; }
.lean-stacks li i { display: inline-block; width: 8px; height: 8px; border-radius: 2px; }
/* The host has too few hues for a chart. These are of middle lightness, to stand out on both of its themes. */
${['#8792a2', '#b9a37e', '#e8c547', '#4176e6', '#3bb8c9', '#3f9e6b', '#a3cf7a', '#9b7be0', '#f0955a']
  .map((colour, series) => `.lean-stacks [data-series='${series}'] { background: ${colour}; }`)
  .join('\n')}
@media (max-width: 600px) {
  .lean-figures { grid-template-columns: 1fr 1fr; }
  .lean-stacks figcaption { flex-direction: column; white-space: normal; }
  .lean-stacks output { white-space: nowrap; }
  .lean-lists ul { max-height: 14em; }
  .lean-lists li > :nth-child(2) { white-space: normal; overflow-wrap: anywhere; }
  .lean-card dl { grid-template-columns: 1fr; gap: 0; }
  .lean-card dd + dt { margin-top: 6px; }
  .lean-card th { white-space: normal; }
  .lean-card :is(th, td) { padding-right: 6px; }
  .lean-card td:not(.lean-number) { overflow-wrap: anywhere; }
  .lean-bars td[aria-hidden] { width: 15%; }
}
[data-turn-tail] .lean-card { margin-bottom: 8px; }
.lean-dock {
  box-sizing: border-box; position: relative; flex: none; width: 100%; max-width: var(--dsh-composer-card-max-width);
  max-height: 52vh; margin: 0 auto; overflow: auto; border-radius: 12px;
}
`
