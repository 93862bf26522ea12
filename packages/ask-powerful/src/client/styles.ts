export const STYLES: string = `
.lean-card .ask-copy, .lean-card button.ask-copy:enabled:hover {
  padding-inline: 18px; border-color: transparent; font-weight: 500;
  background: var(--dsw-alias-label-primary); color: var(--dsw-alias-bg-layer-1);
}
.lean-card .ask-copy:hover { opacity: 0.85; }
.lean-card [data-outcome='copied']::before { content: '✓ ' / ''; color: var(--dsw-alias-state-success-primary); }
.lean-card span[data-outcome='blocked'] { color: var(--dsw-alias-state-error-primary); }
.lean-card .ask-items th { position: static; }
.ask-items tr:first-child td { padding-top: 7px; }
.ask-items td { overflow-wrap: anywhere; }
.ask-items td + td { color: var(--dsw-alias-label-secondary); }
.ask-items td:nth-child(2) { white-space: nowrap; font-variant-numeric: tabular-nums; }
.ask-items [data-state='left-out'] code { color: var(--dsw-alias-label-tertiary); text-decoration: line-through; }
:is(.ask-items, .ask-findings, .ask-preview) mark {
  --tint: var(--dsw-alias-state-warn-primary);
  padding: 1px 7px; border-radius: 6px; font-size: 0.92em; white-space: nowrap;
  background: color-mix(in srgb, var(--tint) 20%, transparent); color: var(--dsw-alias-label-primary);
}
.lean-card mark[data-removed='true'] { --tint: var(--dsw-alias-state-business-primary); }
.lean-card .ask-preview mark { padding: 0; border-radius: 3px; font-size: inherit; white-space: inherit; }
.ask-findings { margin: 0; padding: 0; list-style: none; }
.ask-findings li { display: flex; align-items: center; gap: 10px; padding: 6px 0; border-top: 1px solid var(--dsw-alias-border-l2); }
.ask-findings li > div { flex: 1; min-width: 0; }
.ask-findings button { flex: none; }
.ask-findings code { display: block; max-height: 4.5em; margin-top: 2px; overflow: hidden; overflow-wrap: anywhere; color: var(--dsw-alias-label-secondary); }
.ask-findings b { font-weight: 500; color: var(--dsw-alias-label-primary); }
.lean-card .lean-row > [data-outcome] { flex: 1 1 240px; }
.ask-listed summary { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.ask-listed > div { display: flex; flex-direction: column; gap: 10px; padding: 6px 0 6px 14px; }
`
