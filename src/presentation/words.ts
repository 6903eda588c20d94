// The words of a free-text feature that count most in a model.
import type { WeightedWord } from '#core/explain/words'
import type { TextSource } from '#core/features/source-column'
import type { TermKind } from '#core/features/terms'
import { counted } from '#core/phrases'
import { byTask } from '#core/tasks/by-task'
import type { FittedTarget } from '#core/tasks/fitted-target'
import type { Kernel } from '#core/svm/kernel'

/** Returns a label for each list of strongest words: the class, or the direction of the target, that they indicate. */
export function sideNames(fittedTarget: FittedTarget): string[] {
  return byTask(fittedTarget, {
    classify: ({ classes }) => classes,
    outliers: () => [],
    regress: ({ name }) => [`a lower ${name}`, `a higher ${name}`]
  })
}

export function wordsCaption({ kind }: Kernel): string {
  return kind === 'linear'
    ? 'Terms, by their weight in the model.'
    : 'This kernel has no weight for a word. These are the words that most set its support vectors apart.'
}

export const joinWords = (words: WeightedWord[]): string => words.map(({ word }) => word).join(', ')

const termWords: Record<TermKind, [one: string, many: string]> = {
  words: ['word', 'words'],
  pairs: ['word pair', 'word pairs'],
  letters: ['run of letters', 'runs of letters']
}

/** Counts a text feature's terms, as "2,310 words, 20,482 word pairs". */
export function describeTerms({ vocabularies }: TextSource): string {
  return vocabularies.map(({ kind, terms }) => counted(terms.length, ...termWords[kind])).join(', ')
}
