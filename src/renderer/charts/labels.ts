// Fits the names from a user's data into a chart's axes and legend, so that none is clipped and no two read the same.
import type { Chart, LegendItem, Scale } from 'chart.js'
import { formatCount } from '#core/phrases'
import { shortenedApart } from '#core/short-names'

/** The lengths to which names are shortened, in characters. Each is tried in turn until the names fit. */
const LENGTHS = [48, 40, 32, 26, 22, 19, 16, 13]
/** The share of a chart's height that the labels along its bottom may take. */
const BOTTOM_SHARE = 0.34
/** chart.js gives a side axis at most half the width, and its title and ticks take this many pixels of that. */
const SIDE_AXIS_FRAME = 48
const MAX_SIDE_LABEL_WIDTH = 240
/** The share of a chart's height that its legend may take, and the fewest rows that it may always have. */
const LEGEND_SHARE = 0.24
const MIN_LEGEND_ROWS = 3
export const FONT_SIZE = 12

export function textWidth({ ctx, options }: Chart, text: string): number {
  ctx.save()
  ctx.font = `${FONT_SIZE}px ${options.font?.family}`
  const { width } = ctx.measureText(text)
  ctx.restore()
  return width
}

/** Returns the names at the greatest length at which they fit, or else at the least. */
function shortenToFit(names: string[], fits: (short: string[]) => boolean): string[] {
  let short = names
  for (const length of LENGTHS) {
    short = shortenedApart(names, length)
    if (fits(short)) break
  }
  return short
}

/**
 * Makes the tick callback of an axis that has one name at each of 0, 1, 2 and so on. A suffix, such as a share, follows
 * its name and is never shortened.
 */
export function nameTicks(
  names: string[],
  suffixes: string[] = []
): (this: Scale, value: number | string) => string {
  let fitted = { room: -1, labels: names }
  return function (value) {
    const { chart } = this
    // Along the bottom, names that do not fit side by side are slanted.
    const room = this.isHorizontal()
      ? Math.max(BOTTOM_SHARE * chart.height, (0.7 * chart.width) / names.length)
      : Math.min(MAX_SIDE_LABEL_WIDTH, chart.width / 2 - SIDE_AXIS_FRAME)
    if (fitted.room !== room) {
      const withSuffixes = (short: string[]): string[] => short.map((name, at) => name + (suffixes[at] ?? ''))
      const fits = (short: string[]): boolean =>
        withSuffixes(short).every((label) => textWidth(chart, label) <= room)
      fitted = { room, labels: withSuffixes(shortenToFit(names, fits)) }
    }
    return fitted.labels[Math.round(Number(value))] ?? ''
  }
}

/**
 * Counts the rows that chart.js wraps these entries of a legend into. No number of rows holds an entry that is too
 * wide.
 */
function countLegendRows(chart: Chart, texts: string[]): number {
  const {
    boxWidth = 0,
    pointStyleWidth = boxWidth,
    padding = 0
  } = chart.options.plugins?.legend?.labels ?? {}
  let rows = 1
  let rowWidth = 0
  for (const text of texts) {
    const width = pointStyleWidth + FONT_SIZE / 2 + textWidth(chart, text) + padding
    if (width > chart.width) return Infinity
    if (rowWidth > 0 && rowWidth + width + 3 * padding > chart.width) {
      rows++
      rowWidth = 0
    }
    rowWidth += width
  }
  return rows
}

/**
 * Shortens a legend's names until it fits. If it still does not, it lists the first names and counts the rest, which
 * the tooltips and the chart's table name. The `key` explains the chart's own symbols, and is always listed whole.
 */
export function fitLegend(chart: Chart, named: LegendItem[], key: LegendItem[] = []): LegendItem[] {
  const rowHeight = FONT_SIZE + (chart.options.plugins?.legend?.labels?.padding ?? 0)
  const maxRows = Math.max(MIN_LEGEND_ROWS, Math.floor((LEGEND_SHARE * chart.height) / rowHeight))
  const textsOf = (items: LegendItem[]): string[] => items.map(({ text }) => text)
  const fits = (texts: string[]): boolean => countLegendRows(chart, [...texts, ...textsOf(key)]) <= maxRows

  const names = shortenToFit(textsOf(named), fits)
  const items = named.map((item, at) => ({ ...item, text: names[at] }))
  if (fits(names)) return [...items, ...key]

  const restOf = (listedCount: number): string => `and ${formatCount(items.length - listedCount)} more`
  let listedCount = 1
  while (
    listedCount < items.length - 1 &&
    fits([...names.slice(0, listedCount + 1), restOf(listedCount + 1)])
  )
    listedCount++
  if (listedCount >= items.length) return [...items, ...key]
  const rest = {
    text: restOf(listedCount),
    fontColor: items[0].fontColor,
    fillStyle: 'transparent',
    lineWidth: 0
  }
  return [...items.slice(0, listedCount), rest, ...key]
}
