// A legend with custom symbols, since chart.js has no symbols for rings, crosses and halos.
import type { Chart, ChartOptions, LegendItem } from 'chart.js'
import { fitLegend } from '../labels'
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

/**
 * chart.js lays the legend out, leaving its boxes blank for `drawSymbols`. The first `groupCount` entries are named
 * groups of points, and the rest explain the chart's own symbols.
 */
export function symbolLegend(
  entries: LegendEntry[],
  groupCount: number
): NonNullable<ChartOptions['plugins']>['legend'] {
  const items = entries.map(({ label, hidden }, index): LegendItem => {
    return {
      text: label,
      hidden,
      index,
      fillStyle: 'transparent',
      lineWidth: 0,
      fontColor: theme.value.muted
    }
  })
  return {
    display: entries.length > 0,
    labels: {
      usePointStyle: false,
      boxWidth: SYMBOL_WIDTH - 3,
      boxHeight: 10,
      padding: 8,
      generateLabels: (chart) => fitLegend(chart, items.slice(0, groupCount), items.slice(groupCount))
    },
    onClick: (_, { index }) => entries[index ?? -1]?.toggle?.()
  }
}

/** Fills the blank boxes. chart.js keeps their positions in `legendHitBoxes`, which its types leave out. */
export function drawSymbols({ ctx, legend }: Chart, entries: LegendEntry[]): void {
  const boxes = (legend as { legendHitBoxes?: DOMRect[] } | undefined)?.legendHitBoxes ?? []
  legend?.legendItems?.forEach(({ index = -1 }, at) => {
    const box = boxes.at(at)
    const entry = index < 0 ? undefined : entries.at(index)
    if (!box || !entry) return
    ctx.save()
    ctx.globalAlpha = entry.hidden ? 0.3 : 1
    entry.draw(ctx, box.left + SYMBOL_WIDTH / 2 - 1, box.top + box.height / 2)
    ctx.restore()
  })
}
