// A model's worth and its scores by segment, as the fitting commands print them.
import type { Worth } from '#core/evaluate/worth'
import type { Stakes } from '#core/settings/settings'
import type { Segments } from '#core/yardsticks/by-segment'
import { testSetNames } from '#presentation/evaluation'
import { describeEvenSegments, segmentTable, segmentWarnings } from '#presentation/segments'
import {
  decileTable,
  describePlan,
  describeStakes,
  describeWorthBasis,
  planRemarks,
  worthTiles
} from '#presentation/worth'
import type { Line } from './model-output'

/** Names to the left, and figures to the right. */
function aligned(rows: string[][]): string[] {
  const widths = rows[0].map((_, place) => Math.max(...rows.map((row) => row[place].length)))
  return rows.map((row) =>
    row.map((cell, place) => (place === 0 ? cell.padEnd(widths[0]) : cell.padStart(widths[place]))).join('  ')
  )
}

const titled = (title: string, texts: (string | null | false)[]): Line[] =>
  texts.filter((text) => typeof text === 'string').map((text, at) => [at === 0 ? title : '', text])

export function worthLines(worth: Worth | null, stakes: Stakes, positive: string): Line[] {
  const plan = worth?.plan
  if (!plan) return []
  const { headings, rows } = decileTable(worth, positive)
  const tiles = plan.rows > 0 ? worthTiles(plan, positive) : []
  return [
    ...titled('Worth', [
      describePlan(plan, worth, positive),
      describeStakes(stakes, positive),
      ...tiles.map(({ label, value, context }) => `${label}: ${value} (${context})`),
      ...planRemarks(plan, worth, stakes),
      plan.threshold !== null && `A threshold of ${plan.threshold} takes that share of the rows.`
    ]),
    ...titled('Gains', [describeWorthBasis(worth), ...aligned([headings, ...rows])])
  ]
}

export function segmentLines(segments: Segments | null): Line[] {
  if (!segments) return []
  const { headings, rows } = segmentTable(segments)
  return titled(`${testSetNames[segments.testSet]} segments`, [
    ...aligned([headings, ...rows.map(({ cells }) => cells)]),
    segmentWarnings(segments).length === 0 && describeEvenSegments(segments)
  ])
}
