// The names of the bars, groups and axes in the Data and Explore tabs.
import type { DistributionCounts } from '#core/explore/distribution'
import type { GroupLabels } from '#core/explore/groupings'
import type { ColumnCounts } from '#core/explore/profile'
import type { ScatterAxis, ScatterPoints } from '#core/explore/scatter'
import type { Axis } from '#core/numeric/axis'
import { counted } from '#core/phrases'
import { type Column, formatDate } from '#core/table/table'
import { formatNumber } from './numbers'

/** What colours a chart: the classes, or the quarters of a numeric target. */
export interface Groups {
  names: string[]
  /** They are ranges, from low to high. */
  ordered: boolean
}

/** What a column's header shows. */
export interface Profile {
  distinct: number
  range: [string, string] | null
  bars: { name: string; rows: number }[]
}

export interface Distribution extends Pick<DistributionCounts, 'counts' | 'summaries'> {
  bars: string[]
  /** The bars are neighbouring ranges, and these mark their axis. Bar i lies from i to i + 1. Null for levels. */
  histogram: { at: number; label: string | string[] }[] | null
  groups: Groups
}

export type Scatter = Omit<ScatterPoints, 'x' | 'y' | 'groups'> & { x: Axis; y: Axis; groups: Groups }

function valueWords(column: Column | undefined, value: number, digits = 6): string {
  if (column?.type === 'date') return formatDate(value, false)
  // Years and codes read badly with a thousands mark.
  return Number.isInteger(value) && Math.abs(value) < 10_000
    ? String(value).replace('-', '−')
    : formatNumber(value, digits)
}

function edgeWords(column: Column | undefined, value: number, width: number): string {
  return column?.type === 'date'
    ? formatDate(value, column.hasTime && width < 1)
    : valueWords(column, Math.abs(value) < width / 1e6 ? 0 : value, 12)
}

/** "10 to 19" for whole numbers; otherwise "0.5 to 1", which leaves the upper end out. */
function binWords(column: Column | undefined, start: number, width: number, whole = false): string {
  const [from, to] = [start, start + width - Number(whole)].map((value) => edgeWords(column, value, width))
  return from === to ? from : `${from} to ${to}`
}

/** "up to 5", "5 to 10", "over 10": a name for each range that the edges part. */
function rangeNames(edges: string[], first: string, last: string): string[] {
  return [first, ...edges.slice(1).map((upper, lower) => `${edges[lower]} to ${upper}`), last]
}

export function groupNames(labels: GroupLabels, column?: Column): string[] {
  switch (labels.code) {
    case 'all':
      return ['All rows']
    case 'names':
      return labels.others ? [...labels.names, `(${counted(labels.others, 'other')})`] : labels.names
    case 'values':
      return labels.values.map((value) => binWords(column, value, 0))
    case 'quarters': {
      const cuts = labels.cuts.map((cut) => (column ? valueWords(column, cut) : formatNumber(cut, 6)))
      return cuts.length > 0 ? rangeNames(cuts, `up to ${cuts[0]}`, `over ${cuts.at(-1)}`) : ['any']
    }
    case 'bins':
      return Array.from({ length: labels.count }, (_, bin) => {
        const start = labels.start + bin * labels.width
        if (labels.openAbove && bin === labels.count - 1) return `${binWords(column, start, 0)} and up`
        if (labels.openBelow && bin === 0) return `under ${binWords(column, start + labels.width, 0)}`
        return binWords(column, start, labels.width, labels.whole)
      })
  }
}

function describeGroups(labels: GroupLabels): Groups {
  return { names: groupNames(labels), ordered: labels.code === 'quarters' }
}

export function describeProfile(column: Column, { distinct, extent, bars, counts }: ColumnCounts): Profile {
  return {
    distinct,
    range: extent && [valueWords(column, extent.least), valueWords(column, extent.most)],
    bars: groupNames(bars, column).map((name, bar) => ({ name, rows: counts[bar] }))
  }
}

const MOST_TICKS = 6

/** Round edges of bins, and the middle of each bar that is no plain range. */
function histogramTicks(
  column: Column,
  bins: GroupLabels & { code: 'bins' },
  bars: string[]
): Distribution['histogram'] {
  const { start, width, count, whole, openBelow, openAbove } = bins
  const named = (bar: number): { at: number; label: string } => ({ at: bar + 0.5, label: bars[bar] })
  const hasGaps = bars.length > count
  // On a second line, clear of its neighbour's label.
  const gaps = hasGaps ? [{ at: count + 0.5, label: ['', bars[count]] }] : []
  if (count <= 1) return [...(count === 1 ? [named(0)] : []), ...gaps]
  const leading = Math.round(width / 10 ** Math.floor(Math.log10(width) + 1e-9))
  const roundSteps = leading === 5 ? [1, 2, 4, 10, 20] : leading === 2 ? [1, 5, 10, 25] : [1, 2, 5, 10, 20]
  const most = column.type === 'date' ? MOST_TICKS / 2 : MOST_TICKS
  const step = roundSteps.find((own) => count / own <= 1.5 * most) ?? count
  const first = openBelow ? count / most : 0
  const last = openAbove ? count - count / most : count
  // A bar of one whole number is that number, and not a range from it.
  const middle = whole && width === 1 ? 0.5 : 0
  const edges = Array.from({ length: count + 1 }, (_, edge) => edge)
    .filter(
      (edge) => edge >= first && edge + middle <= last && (Math.round(start / width) + edge) % step === 0
    )
    .map((edge) => ({ at: edge + middle, label: edgeWords(column, start + edge * width, width) }))
  return [...(openBelow ? [named(0)] : []), ...edges, ...(openAbove ? [named(count - 1)] : []), ...gaps]
}

export function describeDistribution(column: Column, found: DistributionCounts): Distribution {
  const bars = [...groupNames(found.bars, column), '(gap)'].slice(0, found.counts[0].length)
  return {
    ...found,
    bars,
    histogram: found.bars.code === 'bins' ? histogramTicks(column, found.bars, bars) : null,
    groups: describeGroups(found.groups)
  }
}

export function describeScatter({ x, y, groups, ...rest }: ScatterPoints): Scatter {
  const axisOf = ({ column, range, categories }: ScatterAxis): Axis =>
    categories
      ? { title: column.name, range, levels: categories.count > 0 ? groupNames(categories, column) : [''] }
      : { title: column.name, range, dates: column.type === 'date' }
  return { ...rest, x: axisOf(x), y: axisOf(y), groups: describeGroups(groups) }
}
