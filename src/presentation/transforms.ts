import { type Transform, type TransformKind, transformsByColumn } from '#core/features/transform'

const transformNames: Record<TransformKind, string> = {
  value: 'value',
  trend: 'trend',
  log: 'logarithm',
  clip: 'outliers clipped',
  rank: 'rank',
  ramps: 'ramps',
  weekday: 'weekday',
  month: 'month',
  hour: 'hour',
  gaps: 'gaps marked',
  levels: 'each level',
  merge: 'levels merged',
  order: 'in order',
  means: 'target means',
  words: 'words',
  pairs: 'word pairs',
  letters: 'runs of letters'
}

function describeTransform(transform: Transform): string {
  const name = transformNames[transform.kind]
  if (transform.kind === 'ramps') return `${name} on ${transform.knots} knots`
  if (transform.kind === 'order') return `${name} (${transform.levels.join(' < ')})`
  return transform.kind === 'merge'
    ? `${name} (${transform.groups.map((group) => group.join(' or ')).join('; ')})`
    : name
}

/** For each column that has any: "rank, gaps marked". */
function describeTransforms(transforms: Transform[]): Map<string, string> {
  return new Map(
    [...transformsByColumn(transforms)].map(([column, own]) => [
      column,
      own.map(describeTransform).join(', ')
    ])
  )
}

/** "debt: logarithm" for each of these columns that has a transform. */
export function transformLines(transforms: Transform[], columns: string[]): string[] {
  const words = describeTransforms(transforms)
  return columns.filter((name) => words.has(name)).map((name) => `${name}: ${words.get(name)}`)
}
