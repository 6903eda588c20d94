import type { ComparedFacts } from '#core/evaluate/comparability'
import { formatCount } from '#core/phrases'
import { describeValidation } from './evaluation'

export function describeTarget({ fittedTarget }: ComparedFacts): string {
  if (fittedTarget.task === 'regress') return `${fittedTarget.name}, as a number`
  return fittedTarget.classes.length === 2
    ? `${fittedTarget.name} = ${fittedTarget.classes[1]}`
    : fittedTarget.name
}

export function describeSplit({ settings }: ComparedFacts): string {
  const { sampleRows, seed } = settings
  return [
    describeValidation(settings),
    ...(sampleRows ? [`sample of ${formatCount(sampleRows)}`] : []),
    `seed ${seed}`
  ].join(' · ')
}
