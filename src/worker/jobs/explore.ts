// The jobs that compute the findings and charts of the Explore tab.
import type { CheckedInput } from '#contract/index'
import { correlationsOf } from '#core/explore/correlations'
import { distributionOf, rowsInBar } from '#core/explore/distribution'
import {
  type ExploredRows,
  type HoldoutSettings,
  trainingRowsOf,
  wholeTable
} from '#core/explore/explored-rows'
import { type Finding, tableFindings, targetFindings, usableColumns } from '#core/explore/findings'
import { halvesOf, findBestPairs } from '#core/explore/pairs'
import { rowsInLasso, scatterOf } from '#core/explore/scatter'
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

const MAX_CORRELATED_COLUMNS = 30
const MAX_PAIRED_COLUMNS = 14
const BEST_PAIR_COUNT = 5
/** Estimated sizes in bytes, for the cache's memory limit. */
const SPLIT_BYTES_PER_ROW = 12
const BYTES_PER_FINDING = 1000

type ExploreInput = Pick<CheckedInput<'explore.findings'>, 'versionId' | 'training'>

async function cachedTrainingRows(
  versionId: number,
  training: HoldoutSettings,
  context: JobContext
): Promise<TrainingRows> {
  const table = await context.table(versionId)
  const key = `training rows ${JSON.stringify([versionId, training])}`
  // The cached entry leaves the table out. A reference to it would keep the table in memory after its eviction.
  const split = (): Omit<TrainingRows, 'table'> => {
    const { target, rows } = trainingRowsOf(table, training)
    return { target, rows }
  }
  return { table, ...(await context.cache.get(key, split, () => SPLIT_BYTES_PER_ROW * table.rowCount)) }
}

async function exploredRows(
  { versionId, training }: ExploreInput,
  context: JobContext
): Promise<ExploredRows> {
  return training
    ? cachedTrainingRows(versionId, training, context)
    : wholeTable(await context.table(versionId))
}

/**
 * Chooses the numeric columns to correlate, and returns them in the table's order. With a target they are the
 * target and the columns most relevant to it. Without one they are the first in the table.
 */
async function columnsToCorrelate(
  { versionId, training }: ExploreInput,
  context: JobContext
): Promise<NumberColumn[]> {
  const table = await context.table(versionId)
  let byPriority = table.columns
  if (training) {
    const ranking = await trainingRelevance({ versionId, ...training }, context)
    byPriority = columnsNamed(table, [training.target, ...ranking.columns.map(({ name }) => name)])
  }
  const chosen = new Set<Column>()
  for (const column of byPriority) {
    if (chosen.size === MAX_CORRELATED_COLUMNS) break
    if (isNumber(column) && !exclusionOf(table, column)) chosen.add(column)
  }
  return table.columns.filter(isNumber).filter((column) => chosen.has(column))
}

function axisColumns(table: Table, { x, y }: { x: string; y: string }): [Column, Column] {
  return [columnNamed(table, x), columnNamed(table, y)]
}

function isNumber(column: Column): column is NumberColumn {
  return column.type === 'number'
}

/** Estimates the memory of some findings. Each has at most two lists of rows. */
function findingBytes(findings: Finding[]): number {
  return findings.reduce((sum, { rows }) => sum + BYTES_PER_FINDING + 2 * (rows?.byteLength ?? 0), 0)
}

export const exploreJobs = {
  'explore.findings': async ({ versionId, training }, context) => {
    const table = await context.table(versionId)
    const aboutTable = await context.cache.get(
      `findings ${versionId}`,
      () => tableFindings(table, context.work),
      findingBytes
    )
    if (!training) return aboutTable
    const trainingRows = await cachedTrainingRows(versionId, training, context)
    const aboutTarget = await targetFindings(trainingRows, context.work)
    return [...aboutTarget, ...aboutTable]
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
    return describeScatter(scatterOf(axisColumns(explored.table, input), explored, input.viewport))
  },

  'explore.loopRows': async (input, context) => {
    const explored = await exploredRows(input, context)
    return rowsInLasso(axisColumns(explored.table, input), explored, input.loop, input.hiddenGroups)
  },

  'explore.correlations': async (input, context) => {
    const { table, rows } = await exploredRows(input, context)
    const columns = await columnsToCorrelate(input, context)
    const isLimited = columns.length === MAX_CORRELATED_COLUMNS
    const available = isLimited ? table.columns.filter(isNumber).length : columns.length
    const correlations = await correlationsOf(columns, rows, input.method, context.work)
    return { ...correlations, available, rowCount: rows.length }
  },

  'explore.pairs': async (input, context) => {
    const training = await cachedTrainingRows(input.versionId, input.training, context)
    const { table, target } = training
    const halves = halvesOf(training)
    const usable = usableColumns(training)
    const ranking = await rankByRelevance(
      usable,
      { table, target, rows: halves.selection.rows },
      context.work
    )
    const mostRelevant = ranking.columns
      .slice(0, MAX_PAIRED_COLUMNS)
      .map(({ name }) => columnNamed(table, name))
    // Every pair with a column that leaks the target would be perfect.
    const leakage = await findLeakage(mostRelevant, training, context.work)
    const candidates = without(mostRelevant, leakage?.columns ?? [])
    return findBestPairs(candidates, halves, BEST_PAIR_COUNT, context.work)
  }
} satisfies Jobs
