// Formats the labels of the bars, groups and axes in the Data and Explore tabs.
import type { Bins } from '#core/explore/bins'
import type { DistributionCounts } from '#core/explore/distribution'
import type { GroupLabels } from '#core/explore/groupings'
import type { ColumnCounts } from '#core/explore/profile'
import type { ScatterAxis, ScatterPoints } from '#core/explore/scatter'
import type { Axis } from '#core/numeric/axis'
import { counted } from '#core/phrases'
import { type Column, formatDate } from '#core/table/table'
import { formatNumber } from './numbers'

/** The groups that colour a chart: the classes, or the quarters of a numeric target. */
export interface Groups {
  names: string[]
  /** True if the groups are ranges of values, from low to high. */
  ordered: boolean
}

/** The summary in a column's header in the Data tab. */
export interface Profile {
  distinct: number
  range: [string, string] | null
  bars: { name: string; rows: number }[]
}

export interface HistogramTick {
  /** Bar i lies from position i to position i + 1. */
  position: number
  /** An array is a label of several lines. */
  label: string | string[]
}

export interface Distribution extends Pick<DistributionCounts, 'counts' | 'summaries'> {
  bars: string[]
  /** The axis ticks, if the bars are histogram bins. Null if the bars are levels. */
  histogram: HistogramTick[] | null
  groups: Groups
}

export type Scatter = Omit<ScatterPoints, 'x' | 'y' | 'groups'> & { x: Axis; y: Axis; groups: Groups }

function formatValue(column: Column | undefined, value: number, digits = 6): string {
  if (column?.type === 'date') return formatDate(value, false)
  // Years and codes read badly with a thousands separator.
  return Number.isInteger(value) && Math.abs(value) < 10_000
    ? String(value).replace('-', '−')
    : formatNumber(value, digits)
}

function formatBinEdge(column: Column | undefined, value: number, width: number): string {
  if (column?.type === 'date') return formatDate(value, column.hasTime && width < 1)
  // Adding up widths can leave a rounding error where the edge should be exactly 0.
  const edge = Math.abs(value) < width / 1e6 ? 0 : value
  return formatValue(column, edge, 12)
}

/** Names a bin "10 to 19" for whole numbers. Other bins read "0.5 to 1", which excludes the upper end. */
function formatBin(column: Column | undefined, start: number, width: number, whole = false): string {
  const end = whole ? start + width - 1 : start + width
  const from = formatBinEdge(column, start, width)
  const to = formatBinEdge(column, end, width)
  return from === to ? from : `${from} to ${to}`
}

/** Names the ranges between cut points: "up to 5", "5 to 10", "over 10". */
function rangeNames(cuts: string[]): string[] {
  if (cuts.length === 0) return ['any']
  const between = cuts.slice(1).map((upper, index) => `${cuts[index]} to ${upper}`)
  return [`up to ${cuts[0]}`, ...between, `over ${cuts.at(-1)}`]
}

export function groupNames(labels: GroupLabels, column?: Column): string[] {
  switch (labels.code) {
    case 'all':
      return ['All rows']
    case 'names':
      return labels.others ? [...labels.names, `(${counted(labels.others, 'other')})`] : labels.names
    case 'values':
      return labels.values.map((value) => formatBinEdge(column, value, 0))
    case 'quarters': {
      const cuts = labels.cuts.map((cut) => (column ? formatValue(column, cut) : formatNumber(cut, 6)))
      return rangeNames(cuts)
    }
    case 'bins':
      return Array.from({ length: labels.count }, (_, bin) => {
        const start = labels.start + bin * labels.width
        if (labels.openAbove && bin === labels.count - 1) return `${formatBinEdge(column, start, 0)} and up`
        if (labels.openBelow && bin === 0) return `under ${formatBinEdge(column, start + labels.width, 0)}`
        return formatBin(column, start, labels.width, labels.whole)
      })
  }
}

function describeGroups(labels: GroupLabels): Groups {
  return { names: groupNames(labels), ordered: labels.code === 'quarters' }
}

export function describeProfile(column: Column, { distinct, extent, bars, counts }: ColumnCounts): Profile {
  return {
    distinct,
    range: extent && [formatValue(column, extent.min), formatValue(column, extent.max)],
    bars: groupNames(bars, column).map((name, bar) => ({ name, rows: counts[bar] }))
  }
}

const WANTED_TICKS = 6
/** Dates have longer labels. */
const WANTED_DATE_TICKS = 3

/** Chooses how many bins lie between two ticks, so that the ticks fall on round values. */
function binsPerTick({ width, count }: Bins, wantedTicks: number): number {
  const leadingDigit = Math.round(width / 10 ** Math.floor(Math.log10(width) + 1e-9))
  let roundSteps = [1, 2, 5, 10, 20]
  if (leadingDigit === 2) roundSteps = [1, 5, 10, 25]
  if (leadingDigit === 5) roundSteps = [1, 2, 4, 10, 20]
  return roundSteps.find((step) => count / step <= 1.5 * wantedTicks) ?? count
}

type HistogramBins = GroupLabels & { code: 'bins' }

/**
 * Puts ticks on the bins' round edges, but not where they would overlap the labels of the open bins at the
 * ends.
 */
function edgeTicks(column: Column, bins: HistogramBins): HistogramTick[] {
  const { start, width, count, whole, openBelow, openAbove } = bins
  const wantedTicks = column.type === 'date' ? WANTED_DATE_TICKS : WANTED_TICKS
  const step = binsPerTick(bins, wantedTicks)
  const first = openBelow ? count / wantedTicks : 0
  const last = openAbove ? count - count / wantedTicks : count
  // A bar that holds one whole number is labelled in its middle, since it stands for that number and not for a range.
  const offset = whole && width === 1 ? 0.5 : 0
  const ticks: HistogramTick[] = []
  for (let edge = 0; edge <= count; edge++) {
    const isRound = (Math.round(start / width) + edge) % step === 0
    if (isRound && edge >= first && edge + offset <= last)
      ticks.push({ position: edge + offset, label: formatBinEdge(column, start + edge * width, width) })
  }
  return ticks
}

/**
 * Lists a histogram's ticks. An open bin, a single bin and the bar of missing values each get a named tick in
 * the middle.
 */
function histogramTicks(column: Column, bins: HistogramBins, barNames: string[]): HistogramTick[] {
  const { count, openBelow, openAbove } = bins
  const middleTick = (bar: number): HistogramTick => ({ position: bar + 0.5, label: barNames[bar] })
  const ticks: HistogramTick[] = []
  if (count === 1) ticks.push(middleTick(0))
  if (count > 1) {
    if (openBelow) ticks.push(middleTick(0))
    ticks.push(...edgeTicks(column, bins))
    if (openAbove) ticks.push(middleTick(count - 1))
  }
  // The bar of missing values has its label on a second line, so that it does not overlap the previous label.
  if (barNames.length > count) ticks.push({ position: count + 0.5, label: ['', barNames[count]] })
  return ticks
}

export function describeDistribution(column: Column, distribution: DistributionCounts): Distribution {
  const bars = [...groupNames(distribution.bars, column)]
  const hasMissingBar = distribution.counts[0].length > bars.length
  if (hasMissingBar) bars.push('(missing)')
  return {
    ...distribution,
    bars,
    histogram: distribution.bars.code === 'bins' ? histogramTicks(column, distribution.bars, bars) : null,
    groups: describeGroups(distribution.groups)
  }
}

function describeAxis({ column, range, categories }: ScatterAxis): Axis {
  if (!categories) return { title: column.name, range, dates: column.type === 'date' }
  const levels = categories.count > 0 ? groupNames(categories, column) : ['']
  return { title: column.name, range, levels }
}

export function describeScatter({ x, y, groups, ...rest }: ScatterPoints): Scatter {
  return { ...rest, x: describeAxis(x), y: describeAxis(y), groups: describeGroups(groups) }
}
