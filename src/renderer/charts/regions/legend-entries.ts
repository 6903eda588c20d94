// The legend's entries for a model's lines, and for ringed, hollow, crossed and highlighted points.
import type { Line } from '#core/view/picture'
import { drawCross, drawMarker, drawRing } from '../points/markers'
import { type LegendEntry, SYMBOL_WIDTH } from '../points/symbol-legend'
import { theme } from '../theme'
import { strokeAs } from './shape-layers'

export function lineEntry(kind: Line['kind'], label: string): LegendEntry {
  return {
    label,
    draw(ctx, x, y) {
      ctx.beginPath()
      ctx.moveTo(x - SYMBOL_WIDTH / 2 - 2, y)
      ctx.lineTo(x + SYMBOL_WIDTH / 2, y)
      strokeAs(ctx, kind)
    }
  }
}

export const markSymbols = {
  ringed: (ctx, x, y) => drawRing(ctx, x, y, { radius: 6.5 }),
  hollow: (ctx, x, y) =>
    drawMarker(ctx, x, y, { colour: theme.value.muted, shape: 'circle', radius: 3.6, hollow: true }),
  crossed: (ctx, x, y) => drawCross(ctx, x, y, { radius: 4 }),
  marked: (ctx, x, y) =>
    drawMarker(ctx, x, y, { colour: theme.value.muted, shape: 'circle', radius: 2.4, selected: true })
} satisfies Record<string, LegendEntry['draw']>
