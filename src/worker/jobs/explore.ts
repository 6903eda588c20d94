import { correlationsOf } from '#core/explore/correlations'
import { distributionOf, rowsInBar } from '#core/explore/distribution'
import { type Finding, tableFindings, targetFindings } from '#core/explore/findings'
import { separatingPairs } from '#core/explore/pairs'
import { rowsInLoop, scatterOf } from '#core/explore/scatter'
import { type Scope, type ScopeSettings, trainingScope, wholeScope } from '#core/explore/scope'
import { findGiveAway } from '#core/relevance/give-away'
import type { TrainingRows } from '#core/relevance/training-rows'
import { exclusionOf } from '#core/settings/defaults'
import { type Column, columnNamed, type NumberColumn, type Table } from '#core/table/table'
import type { JobContext } from '../context'
import type { Jobs } from '../job-types'
import { trainingRelevance } from './features'

const MOST_CORRELATED = 30
const MOST_PAIRED = 14
const PAIRS_SHOWN = 5

interface Scoped {
  versionId: number
  training: ScopeSettings | null
}

async function trainingRows(
  versionId: number,
  training: ScopeSettings,
  context: JobContext
): Promise<TrainingRows> {
  const table = await context.table(versionId)
  // The table stays out of the entry, or the cache could never let it go.
  const split = (): Omit<TrainingRows, 'table'> => {
    const { target, rows } = trainingScope(table, training)
    return { target, rows }
  }
  return {
    table,
    ...(await context.cache.get(
      `training rows ${JSON.stringify([versionId, training])}`,
      split,
      () => 12 * table.rowCount
    ))
  }
}

async function scopeOf({ versionId, training }: Scoped, context: JobContext): Promise<Scope> {
  return training ? trainingRows(versionId, training, context) : wholeScope(await context.table(versionId))
}

/** The first `most` usable columns that pass `test`: by relevance, the target first, or else in the table's order. */
async function leadingColumns(
  { versionId, training }: Scoped,
  most: number,
  test: (column: Column) => boolean,
  context: JobContext
): Promise<Column[]> {
  const table = await context.table(versionId)
  const byName = new Map(table.columns.map((column) => [column.name, column]))
  const ranking = training && (await trainingRelevance({ versionId, ...training }, context))
  const names =
    training && ranking ? [training.target, ...ranking.columns.map(({ name }) => name)] : byName.keys()
  const chosen: Column[] = []
  for (const name of names) {
    const column = byName.get(name)
    if (column && chosen.length < most && test(column) && !exclusionOf(table, column)) chosen.push(column)
  }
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
    return training
      ? [
          ...(await targetFindings(await trainingRows(versionId, training, context), context.work)),
          ...ofTable
        ]
      : ofTable
  },

  'explore.distribution': async (input, context) => {
    const scope = await scopeOf(input, context)
    return distributionOf(columnNamed(scope.table, input.column), scope)
  },

  'explore.barRows': async (input, context) => {
    const scope = await scopeOf(input, context)
    return rowsInBar(columnNamed(scope.table, input.column), scope, input.bar)
  },

  'explore.scatter': async (input, context) => {
    const scope = await scopeOf(input, context)
    return scatterOf(planeOf(scope.table, input), scope, input.viewport)
  },

  'explore.loopRows': async (input, context) => {
    const scope = await scopeOf(input, context)
    return rowsInLoop(planeOf(scope.table, input), scope, input.loop, input.hiddenGroups)
  },

  'explore.correlations': async (input, context) => {
    const { table, rows } = await scopeOf(input, context)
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
    const scope = await trainingRows(input.versionId, input.training, context)
    const leading = await leadingColumns(
      input,
      MOST_PAIRED,
      ({ name }) => name !== scope.target.name,
      context
    )
    // With a column that gives the target away, every pair would be perfect.
    const giveAway = await findGiveAway(leading, scope, context.work)
    const { pairs, ...rest } = await separatingPairs(
      leading.filter(({ name }) => !giveAway?.columns.includes(name)),
      scope,
      context.work
    )
    return { ...rest, pairs: pairs.slice(0, PAIRS_SHOWN) }
  }
} satisfies Jobs
