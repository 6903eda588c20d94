import { RandomActions } from '../actions/random-actions'
import { test } from '../harness'

const ACTIONS = Number(process.env.ACTIONS ?? 60)
const SEED = Number(process.env.ACTIONS_SEED ?? 1)
const BURST = 20

test(`${ACTIONS} random actions without waiting lose nothing, and show only the named model’s results`, async ({
  margin
}) => {
  test.setTimeout(180_000 + ACTIONS * 4000)
  const run = new RandomActions(margin, SEED)
  await run.setUp()
  for (let done = 0; done < ACTIONS; done += BURST) {
    await test.step(`actions ${done + 1} to ${done + BURST}`, async () => {
      for (let action = 0; action < BURST; action++) await run.act()
      await run.check()
    })
  }
  console.log(`Actions with seed ${SEED}:`, run.tally.sorted())
})
