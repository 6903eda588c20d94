// A legend with custom symbols, since chart.js has no symbols for rings, crosses and halos.
import type { Chart, ChartOptions, LegendItem } from 'chart.js'
import { shortened } from '#core/phrases'
import { theme } from '../theme'
import type { CanvasContext } from './markers'

export interface LegendEntry {
  label: string
  /** Draws the entry's symbol around a centre. It may be at most SYMBOL_WIDTH wide. */
  draw(ctx: CanvasContext, x: number, y: number): void
  hidden?: boolean
  toggle?: () => void
}

export const SYMBOL_WIDTH = 14
const MAX_LABEL_LENGTH = 30

/** chart.js lays the legend out, leaving its boxes blank for `drawSymbols`. */
export function symbolLegend(entries: LegendEntry[]): NonNullable<ChartOptions['plugins']>['legend'] {
  const items = entries.map(({ label, hidden }, index): LegendItem => {
    const text = shortened(label, MAX_LABEL_LENGTH)
    return { text, hidden, index, fillStyle: 'transparent', lineWidth: 0, fontColor: theme.value.muted }
  })
  return {
    display: entries.length > 0,
    maxHeight: 130,
    labels: {
      usePointStyle: false,
      boxWidth: SYMBOL_WIDTH - 3,
      boxHeight: 10,
      padding: entries.length > 16 ? 8 : 11,
      generateLabels: () => items
    },
    onClick: (_, { index }) => entries[index ?? -1]?.toggle?.()
  }
}

/** Fills the blank boxes. chart.js keeps their positions in `legendHitBoxes`, which its types leave out. */
export function drawSymbols({ ctx, legend }: Chart, entries: LegendEntry[]): void {
  const boxes = (legend as { legendHitBoxes?: DOMRect[] } | undefined)?.legendHitBoxes ?? []
  entries.forEach((entry, index) => {
    const box = boxes[index]
    if (!box) return
    ctx.save()
    ctx.globalAlpha = entry.hidden ? 0.3 : 1
    entry.draw(ctx, box.left + SYMBOL_WIDTH / 2 - 1, box.top + box.height / 2)
    ctx.restore()
  })
}
