import { type Command, Option } from 'commander'
import { type BestSearch, type Effort, efforts } from '#core/search/best/find-best'
import { findBestModel } from '#operations/best-model'
import { describeBestSearch } from '#presentation/best-search'
import { addFitFlags, type FitFlags, withFitSession } from './fit-command'
import type { Line } from './model-output'

export function addAuto(program: Command): void {
  addFitFlags(
    program
      .command('auto')
      .description('find the best model: search all that the flags leave open, then fit and score it')
  )
    .addOption(
      new Option('--effort <effort>', 'how much to search')
        .choices(efforts)
        .default('normal')
        .helpGroup('Search:')
    )
    .action(findBestFor)
}

function findBestFor(file: string, flags: FitFlags & { effort: Effort }): Promise<void> {
  return withFitSession(
    file,
    { ...flags, yardsticks: true },
    async ({ data, settings, given, engine, work, deliver }) => {
      const { search, model } = await findBestModel(
        data,
        settings,
        { given, effort: flags.effort },
        engine,
        work
      )
      // A stop ends the search. Its winner is still scored.
      work.stopping = false
      const lines = describeBestSearch(search).map((line, at): Line => [at === 0 ? 'Search' : '', line])
      await deliver(model, { json: { search: searchJson(search, flags.effort) }, lines })
    }
  )
}

function searchJson(search: BestSearch, effort: Effort): object {
  const { goal, candidates, stopped, groupedBy, best, attempts, gains } = search
  return {
    metric: goal,
    estimate: 'optimistic',
    effort,
    candidates,
    stopped,
    groupedBy,
    best,
    attempts,
    gains,
    summary: describeBestSearch(search)
  }
}
