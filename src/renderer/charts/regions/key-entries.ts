// The legend's entries for a model's lines and for the marks on its points.
import type { Line } from '#core/view/picture'
import { drawCross, drawMarker, drawRing } from '../points/markers'
import { type LegendEntry, SYMBOL_WIDTH } from '../points/symbol-legend'
import { theme } from '../theme'
import { strokeAs } from './shape-layers'

export function lineEntry(kind: Line['kind'], label: string): LegendEntry {
  return {
    label,
    draw(pen, x, y) {
      pen.beginPath()
      pen.moveTo(x - SYMBOL_WIDTH / 2 - 2, y)
      pen.lineTo(x + SYMBOL_WIDTH / 2, y)
      strokeAs(pen, kind)
    }
  }
}

export const markSymbols = {
  ringed: (pen, x, y) => drawRing(pen, x, y, 6.5),
  hollow: (pen, x, y) =>
    drawMarker(pen, x, y, { colour: theme.value.muted, shape: 'circle', radius: 3.6, hollow: true }),
  crossed: (pen, x, y) => drawCross(pen, x, y, 4),
  marked: (pen, x, y) =>
    drawMarker(pen, x, y, { colour: theme.value.muted, shape: 'circle', radius: 2.4, selected: true })
} satisfies Record<string, LegendEntry['draw']>
