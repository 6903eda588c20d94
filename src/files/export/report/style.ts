/**
 * The colours of the window's light theme, so that a class looks the same in both places. A report has no dark theme.
 */
export const PALETTE = [
  '#2d6fe0',
  '#df6c14',
  '#0b9478',
  '#b8468f',
  '#a88400',
  '#5b3fb0',
  '#1d9bc9',
  '#8a4b2a',
  '#525c6b'
]
export const [BLUE, ORANGE] = PALETTE
export const WHITE = '#ffffff'
export const INK = '#1a202c'
export const MUTED = '#5a6475'

export const styleSheet = `
@page { size: A4; margin: 16mm 15mm 18mm }
* { box-sizing: border-box; print-color-adjust: exact }
html { color-scheme: light; background: #fff }
body { max-width: 780px; margin: 40px auto; padding: 0 20px; color: ${INK}; font: 14px/1.5 Inter, "Segoe UI", "Helvetica Neue", "Liberation Sans", Arial, sans-serif; overflow-wrap: break-word }
h1 { margin: 0 0 4px; font-size: 26px; line-height: 1.2 }
h2 { margin: 30px 0 10px; padding-bottom: 4px; border-bottom: 1px solid #c3c8d0; font-size: 18px; break-after: avoid }
h3 { margin: 0 0 4px; font-size: 14px; break-after: avoid }
.short > h3 { margin-top: 18px }
p { margin: 8px 0 }
small, figcaption, .muted { color: ${MUTED} }
small, figcaption { display: block; font-size: 12px; font-weight: 400 }
.lead { font-size: 16px }
.notes { white-space: pre-wrap }
.tiles { display: grid; grid-template-columns: repeat(3, minmax(0, 1fr)); gap: 10px; margin: 14px 0 }
.tiles > div { padding: 10px 12px; border-radius: 8px; background: #f4f5f7 }
.tiles b { display: block; font-size: 24px; line-height: 1.3 }
.warnings { margin: 10px 0; padding: 8px 12px 8px 28px; border-left: 3px solid #85530a; background: #fdf5e3; break-inside: avoid }
table { width: 100%; margin: 8px 0; border-collapse: collapse; font-size: 13px; font-variant-numeric: tabular-nums }
tr, figure { break-inside: avoid }
th, td { padding: 4px 12px 4px 0; border-bottom: 1px solid #dde0e5; text-align: left; vertical-align: top; font-weight: 400 }
thead th { color: ${MUTED}; font-size: 12px; vertical-align: bottom }
tbody th { min-width: 7em }
.number { padding: 4px 0 4px 12px; text-align: right }
td.number { white-space: nowrap }
.facts th { width: 32%; color: ${MUTED} }
figure { margin: 18px 0 }
.pair { display: grid; grid-template-columns: repeat(2, minmax(0, 1fr)); column-gap: 20px; break-inside: avoid }
svg.plot { display: block; width: 100%; height: auto; font-size: 12px }
.legend { display: flex; flex-wrap: wrap; gap: 0 14px; justify-content: center; margin: 2px 0 4px; font-size: 12px }
.legend svg { margin-right: 4px; vertical-align: -2px }
pre { padding: 10px 12px; border-radius: 8px; background: #f4f5f7; font-size: 12px; white-space: pre-wrap; overflow-wrap: anywhere }
pre span { display: inline-block; max-width: 100%; vertical-align: top }
.first h2 { margin: 18px 0 6px; padding-bottom: 2px; font-size: 16px }
.first p, .first table { margin: 5px 0 }
.first th, .first td { padding-block: 3px }
.first figure { margin: 10px 0 0 }
.first .pair figure { margin: 0 }
.first .warnings { margin: 6px 0; padding: 4px 12px }
.first li { margin: 2px 0 }
.first ul { margin: 5px 0; padding-left: 18px }
.first .pair { align-items: center }
.first .tiles { margin: 8px 0 }
.first .tiles > div { padding: 7px 12px }
.first .tiles b { font-size: 22px }
.bar { display: block; width: 120px; height: 10px; margin-top: 0.35em }
.appendix { margin-top: 56px; break-before: page }
@media print { .appendix { margin-top: 0 } body { max-width: none; margin: 0; padding: 0; font-size: 12.5px } table { font-size: 12px } .lead { font-size: 14px } .short { break-inside: avoid } }
@media print { .first, .first table { font-size: 11px; line-height: 1.4 } .first small, .first thead th, .first .legend { font-size: 10px } .first .lead { font-size: 12.5px } .first h1 { font-size: 22px } .first h2 { margin-top: 13px; font-size: 14px } }
`
