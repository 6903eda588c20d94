import type { CheckedInput } from '#contract/index'
import { correlationsOf } from '#core/explore/correlations'
import { distributionOf, rowsInBar } from '#core/explore/distribution'
import {
  type ExploredRows,
  type HoldoutSettings,
  trainingRowsOf,
  wholeTable
} from '#core/explore/explored-rows'
import { type Finding, tableFindings, targetFindings } from '#core/explore/findings'
import { halvesOf, separatingPairs } from '#core/explore/pairs'
import { rowsInLoop, scatterOf } from '#core/explore/scatter'
import { without } from '#core/named'
import { findLeakage } from '#core/relevance/leakage'
import { rankByRelevance } from '#core/relevance/relevance'
import type { TrainingRows } from '#core/relevance/training-rows'
import { exclusionOf } from '#core/defaults/exclusion'
import { type Column, columnNamed, columnsNamed, type NumberColumn, type Table } from '#core/table/table'
import { describeDistribution, describeScatter } from '#presentation/explore'
import type { JobContext } from '../context'
import type { Jobs } from '../job-types'
import { trainingRelevance } from './features'

const MOST_CORRELATED = 30
const MOST_PAIRED = 14
const PAIRS_SHOWN = 5

type Exploring = Pick<CheckedInput<'explore.findings'>, 'versionId' | 'training'>

async function cachedTraining(
  versionId: number,
  training: HoldoutSettings,
  context: JobContext
): Promise<TrainingRows> {
  const table = await context.table(versionId)
  const key = `training rows ${JSON.stringify([versionId, training])}`
  // The table stays out of the entry, or the cache could never let it go.
  const split = (): Omit<TrainingRows, 'table'> => {
    const { target, rows } = trainingRowsOf(table, training)
    return { target, rows }
  }
  return { table, ...(await context.cache.get(key, split, () => 12 * table.rowCount)) }
}

async function exploredRows({ versionId, training }: Exploring, context: JobContext): Promise<ExploredRows> {
  return training ? cachedTraining(versionId, training, context) : wholeTable(await context.table(versionId))
}

/** The first `most` usable columns that pass `test`: by relevance, the target first, or else in the table's order. */
async function leadingColumns(
  { versionId, training }: Exploring,
  most: number,
  test: (column: Column) => boolean,
  context: JobContext
): Promise<Column[]> {
  const table = await context.table(versionId)
  const ranking = training && (await trainingRelevance({ versionId, ...training }, context))
  const names = ranking && [training.target, ...ranking.columns.map(({ name }) => name)]
  const chosen: Column[] = []
  for (const column of names ? columnsNamed(table, names) : table.columns)
    if (chosen.length < most && test(column) && !exclusionOf(table, column)) chosen.push(column)
  return chosen
}

const planeOf = (table: Table, { x, y }: { x: string; y: string }): [Column, Column] => [
  columnNamed(table, x),
  columnNamed(table, y)
]
const isNumber = (column: Column): column is NumberColumn => column.type === 'number'
const findingBytes = (findings: Finding[]): number =>
  findings.reduce((sum, { rows }) => sum + 1000 + 2 * (rows?.byteLength ?? 0), 0)

export const exploreJobs = {
  'explore.findings': async ({ versionId, training }, context) => {
    const table = await context.table(versionId)
    const ofTable = await context.cache.get(
      `findings ${versionId}`,
      () => tableFindings(table, context.work),
      findingBytes
    )
    const rows = training && (await cachedTraining(versionId, training, context))
    return rows ? [...(await targetFindings(rows, context.work)), ...ofTable] : ofTable
  },

  'explore.distribution': async (input, context) => {
    const explored = await exploredRows(input, context)
    const column = columnNamed(explored.table, input.column)
    return describeDistribution(column, distributionOf(column, explored))
  },

  'explore.barRows': async (input, context) => {
    const explored = await exploredRows(input, context)
    return rowsInBar(columnNamed(explored.table, input.column), explored, input.bar)
  },

  'explore.scatter': async (input, context) => {
    const explored = await exploredRows(input, context)
    return describeScatter(scatterOf(planeOf(explored.table, input), explored, input.viewport))
  },

  'explore.loopRows': async (input, context) => {
    const explored = await exploredRows(input, context)
    return rowsInLoop(planeOf(explored.table, input), explored, input.loop, input.hiddenGroups)
  },

  'explore.correlations': async (input, context) => {
    const { table, rows } = await exploredRows(input, context)
    const leading = new Set(await leadingColumns(input, MOST_CORRELATED, isNumber, context))
    const numbers = table.columns.filter(isNumber)
    const chosen = numbers.filter((column) => leading.has(column))
    const available = chosen.length < MOST_CORRELATED ? chosen.length : numbers.length
    return {
      ...(await correlationsOf(chosen, rows, input.method, context.work)),
      available,
      rowCount: rows.length
    }
  },

  'explore.pairs': async (input, context) => {
    const explored = await cachedTraining(input.versionId, input.training, context)
    const { table, target } = explored
    const halves = halvesOf(explored)
    const usable = table.columns.filter(
      (column) => column.name !== target.name && !exclusionOf(table, column)
    )
    const ranking = await rankByRelevance(table, usable, target, halves[0].rows, context.work)
    const leading = ranking.columns.slice(0, MOST_PAIRED).map(({ name }) => columnNamed(table, name))
    // With a column that gives the target away, every pair would be perfect.
    const giveAway = await findLeakage(leading, explored, context.work)
    const fair = without(leading, giveAway?.columns ?? [])
    return separatingPairs(fair, halves, PAIRS_SHOWN, context.work)
  }
} satisfies Jobs
