// Seeded random formulas and transforms.
import { scalings } from '#core/features/feature-kind'
import { isForText, suits, type Transform, transformKinds } from '#core/features/transform'
import { withFormulas } from '#core/formulas/compute'
import { bracketed } from '#core/formulas/tokens'
import { type Random, seededRandom } from '#core/numeric/random'
import type { FitSettings } from '#core/settings/settings'
import { columnNamed, type Formula, hasLevels } from '#core/table/table'
import { awkward, training } from './export-cases'

function randomFormulas(random: Random): Formula[] {
  const pick = <Item>(items: Item[]) => items[Math.floor(random() * items.length)]
  const [x, level] = [awkward.number, awkward.category].map(bracketed)
  const date = () =>
    pick(['[day]', '([day] - 400)', `([day] + ROUND(${x} * 9000))`, 'MAX([day], DATE(2022, 1, 9))'])
  // Only values that all three compute to the last bit are compared or rounded, or they could fall either way.
  const exact = (depth: number): string =>
    depth === 0
      ? pick([x, x, '([score] - 16000001)', '0.5', '-2'])
      : pick([
          () => `(${exact(depth - 1)} ${pick(['+', '-', '*', '/'])} ${exact(depth - 1)})`,
          () => `${pick(['MIN', 'MAX', 'SUM', 'IFERROR'])}(${exact(depth - 1)}, ${exact(depth - 1)})`,
          () => `${pick(['ABS', 'INT', '-'])}(${exact(depth - 1)})`,
          () => `ROUND(${exact(depth - 1)}, ${pick([0, 1, 2])})`,
          () => `MOD(${exact(depth - 1)}, ${pick([2, -0.5])})`,
          () => `AVERAGE(${exact(depth - 1)}, ${exact(depth - 1)})`,
          () => `IF(${condition(depth - 1)}, ${exact(depth - 1)}, ${pick([exact(depth - 1), '""'])})`,
          () => `${pick(['MONTH', 'WEEKDAY', 'HOUR'])}(${date()})`,
          () => `(YEAR(${date()}) - 2020)`,
          () => `(DAYS(${date()}, "2022-01-01") / 64)`,
          () => `(${condition(depth - 1)})`
        ])()
  const condition = (depth: number): string =>
    pick([
      () => `${exact(depth)} ${pick(['<', '<=', '>', '>=', '=', '<>'])} ${exact(depth)}`,
      () => `ISBLANK(${pick([exact(depth), level, '[day]'])})`,
      () => `${level} ${pick(['=', '<>'])} ${pick([`"D'OR"`, '"unseen"', '""'])}`,
      () => `[shop] = "shop 129"`,
      () =>
        depth > 0
          ? `${pick(['AND', 'OR'])}(${condition(depth - 1)}, NOT(${condition(depth - 1)}))`
          : `${x} > 0`
    ])()
  const smooth = pick([
    'LN(#)',
    'LOG10(#)',
    'SQRT(#)',
    'EXP(MIN(#, 2))',
    'MIN(#, 3) ^ 2',
    '(#) ^ 0.5',
    '(#) ^ -1',
    `MIN(#, 3) ^ ${x}`
  ])
  return [
    { name: 'first', text: `${exact(3)} + ${x}` },
    { name: 'second', text: smooth.replace('#', () => pick(['[first]', `${exact(1)} + ${x}`])) },
    { name: 'band', text: `IF(${condition(1)}, "it's", IF([first] > 0, "b", ${pick(['"c"', '""'])}))` },
    { name: 'due', text: date() }
  ]
}

export function randomRecipe(seed: number, run: number) {
  const random = seededRandom(seed, `recipe ${run}`)
  const pick = <Item>(items: readonly Item[]) => items[Math.floor(random() * items.length)]
  const formulas = randomFormulas(random)
  const table = withFormulas(training, formulas)
  const candidates = [...training.columns.slice(0, 5), ...formulas].map(({ name }) => name)
  const features = candidates.filter((name) => name === 'first' || random() < 0.6)
  const transforms = features.flatMap((name) => {
    const column = columnNamed(table, name)
    const levels = hasLevels(column) ? [...column.levels.slice(0, 3), 'unseen', 'absent'] : []
    return transformKinds
      .filter((kind) => suits({ kind }, column.type) && !isForText(kind) && random() < 0.35)
      .filter((kind) => hasLevels(column) || !['levels', 'means'].includes(kind))
      .filter((kind) => levels.length > 3 || !['merge', 'order'].includes(kind))
      .map((kind) => ({
        column: name,
        kind,
        ...(kind === 'ramps' && { knots: pick([2, 5, 30]) }),
        ...(kind === 'order' && { levels }),
        ...(kind === 'merge' && { groups: [levels.slice(1), [levels[0], 'other']] })
      })) as Transform[]
  })
  const target = pick(['two', 'five', 'amount'])
  if (target === 'amount' && random() < 0.5) transforms.push({ column: target, kind: 'log' })
  const settings: Partial<FitSettings> = {
    features,
    transforms,
    kernel: pick(['linear', 'rbf'] as const),
    scale: pick(scalings.filter((scale) => scale !== 'none')),
    scaleRounds: pick([0, 0, 1]),
    holdout: 0.25,
    seed: run
  }
  return { formulas, table, target, settings }
}
