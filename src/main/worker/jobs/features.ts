import type { CheckedInput } from '#contract/index'
import { holdoutSplit } from '#core/evaluate/split'
import { readTarget } from '#core/model/target'
import { rankByRelevance, type Ranking } from '#core/select/relevance'
import type { JobContext } from '../context'
import type { Jobs } from '../job-types'

/** Cached, and so never to be changed. */
export function trainingRelevance(
  input: CheckedInput<'features.relevance'>,
  context: Pick<JobContext, 'table' | 'cache' | 'work'>
): Promise<Ranking> {
  const { versionId, task, holdout, seed, split } = input
  const rank = async (): Promise<Ranking> => {
    const table = await context.table(versionId)
    const target = readTarget(table, { ...input, positive: null })
    const columns = table.columns.filter(({ name }) => name !== target.name)
    return rankByRelevance(table, columns, target, holdoutSplit(table, target, input).train, context.work)
  }
  const key = `relevance ${JSON.stringify([versionId, input.target, task, holdout, seed, split])}`
  return context.cache.get(key, rank, ({ columns }) => 100 * columns.length)
}

export const featuresJobs = {
  'features.relevance': trainingRelevance
} satisfies Jobs
