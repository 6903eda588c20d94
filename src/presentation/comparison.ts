import { type ComparedFacts, differencesAmong } from '#core/evaluate/comparability'
import { formatCount, listed } from '#core/phrases'
import { byTask } from '#core/tasks/by-task'
import { describeValidation } from './evaluation'

export function describeTarget({ fittedTarget }: ComparedFacts): string {
  return byTask(fittedTarget, {
    classify: ({ name, classes }) => (classes.length === 2 ? `${name} = ${classes[1]}` : name),
    outliers: ({ name, known }) => (known ? `${name}, against ${known.column} = ${known.mark}` : name),
    regress: ({ name }) => `${name}, as a number`
  })
}

/** Returns a phrase such as "different targets and splits", or null if the models are comparable. */
export function describeDifferences(models: ComparedFacts[]): string | null {
  const differing = differencesAmong(models)
  return differing.length > 0 ? `different ${listed(differing)}` : null
}

export function describeSplit({ settings }: ComparedFacts): string {
  const { sampleRows, seed } = settings
  const parts = [describeValidation(settings)]
  if (sampleRows) parts.push(`sample of ${formatCount(sampleRows)}`)
  parts.push(`seed ${seed}`)
  return parts.join(' · ')
}
