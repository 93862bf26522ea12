export const STYLES: string = `
.lean-card .ask-copy, .lean-card .ask-copy:hover {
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
.ask-items mark {
  --tint: var(--dsw-alias-state-warn-primary);
  padding: 1px 7px; border-radius: 6px; font-size: 0.92em; white-space: nowrap;
  background: color-mix(in srgb, var(--tint) 20%, transparent); color: var(--dsw-alias-label-primary);
}
.ask-items mark[data-secrets] { --tint: var(--dsw-alias-state-business-primary); }
.ask-listed summary { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.ask-listed > div { display: flex; flex-direction: column; gap: 10px; padding: 6px 0 6px 14px; }
`
