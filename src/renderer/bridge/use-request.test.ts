import { describe, expect, test, vi } from 'vitest'
import { reactive, ref } from 'vue'
import type { Input } from '#contract/index'
import { elapse, main } from '../testing/bridge'
import { mount } from '../testing/mount'
import { call, onCommand } from './client'
import { type QueryOptions, useQuery, useRequest } from './use-request'

const NAME = 'state.read'

describe('a request', () => {
  function startRequest() {
    const listeners = { onResult: vi.fn(), onUpdate: vi.fn() }
    const { state: request, unmount } = mount(() => useRequest(NAME, listeners))
    return { request, unmount, ...listeners, result: request.run({ key: 'a' }), sent: main.last(NAME) }
  }

  test('gives its progress, its updates and its result', async () => {
    const { request, result, sent, onResult, onUpdate } = startRequest()
    sent.send({ progress: { message: 'Reading', fraction: 0.5 } })
    sent.send({ update: 'half' })
    expect(request).toMatchObject({ busy: true, progress: { fraction: 0.5 } })
    await sent.reply('whole')
    expect(await result).toBe('whole')
    expect(request).toMatchObject({ value: 'whole', busy: false, progress: null })
    expect([onUpdate.mock.calls, onResult.mock.calls]).toEqual([[['half']], [['whole', { key: 'a' }]]])
  })

  test('that is overtaken is cancelled, and nothing more is heard from it', async () => {
    const { request, result, sent, onResult, onUpdate } = startRequest()
    void request.run({ key: 'b' })
    expect(sent.interrupted).toBe('cancel')
    sent.send({ update: 'late' })
    await main.last(NAME).reply('new')
    await sent.reply('old')
    expect([await result, request.value]).toEqual([undefined, 'new'])
    expect(onResult).toHaveBeenCalledOnce()
    expect(onUpdate).not.toHaveBeenCalled()
  })

  test('is slow after a while, however often it is overtaken', async () => {
    const { request } = startRequest()
    await elapse(200)
    void request.run({ key: 'b' })
    expect(request.slow).toBe(false)
    await elapse(200)
    expect(request.slow).toBe(true)
    await main.last(NAME).reply('done')
    expect(request.slow).toBe(false)
  })

  test('ends at once when it is cancelled, and ignores a late result', async () => {
    const { request, sent } = startRequest()
    request.cancel()
    expect([sent.interrupted, request.busy, request.cancelled]).toEqual(['cancel', false, true])
    await sent.reply('late')
    await elapse(1000)
    expect(request).toMatchObject({ value: null, slow: false })
  })

  test('keeps what is done when it is stopped', async () => {
    const { request, sent } = startRequest()
    request.stop()
    expect([sent.interrupted, request.busy]).toEqual(['stop', true])
    await sent.reply('part')
    expect(request).toMatchObject({ value: 'part', cancelled: false })
  })

  test('can be tried again after a failure', async () => {
    const { request, sent } = startRequest()
    await sent.fail('disk-full')
    expect(request.failure?.code).toBe('disk-full')
    request.retry()
    expect([request.failure, request.runs, main.last(NAME).input]).toEqual([null, 2, { key: 'a' }])
  })

  test('that main cancels has not failed', async () => {
    const { request, sent } = startRequest()
    await sent.fail('cancelled')
    expect(request).toMatchObject({ cancelled: true, failure: null })
  })
})

describe('a query', () => {
  function mountQuery(options: QueryOptions<typeof NAME> = {}) {
    const key = ref<string | null>('a')
    const input = () => (key.value === null ? undefined : { key: key.value.trim() })
    const asked = () => main.sent(NAME).map((request) => request.input.key)
    return { key, asked, ...mount(() => useQuery(NAME, input, options)) }
  }

  test('asks once for each different input, and forgets its result without one', async () => {
    const { key, asked, state } = mountQuery()
    for (key.value of ['a ', 'b']) await elapse()
    await main.last(NAME).reply('B')
    expect([asked(), state.value]).toEqual([['a', 'b'], 'B'])
    key.value = null
    await elapse()
    expect(state.value).toBeNull()
  })

  test('asks nothing while hidden, and catches up when shown', async () => {
    const { key, asked, show } = mountQuery()
    await show(false)
    for (key.value of ['b', 'c']) await elapse()
    expect([asked(), main.last(NAME).interrupted]).toEqual([['a'], null])
    await show(true)
    expect(asked()).toEqual(['a', 'c'])
  })

  test('for costly work is cancelled by hiding, and starts afresh', async () => {
    const { asked, show } = mountQuery({ cancelWhenHidden: true })
    await show(false)
    expect(main.last(NAME).interrupted).toBe('cancel')
    await show(true)
    expect(asked()).toEqual(['a', 'a'])
  })

  test('ends with its component', () => {
    mountQuery().unmount()
    expect(main.last(NAME).interrupted).toBe('cancel')
  })
})

describe('a query about a model', () => {
  const SCORES = 'scores.source'

  /** Mounts a query, and gives it the held-out scores of model 1. */
  async function answeredQuery(options: QueryOptions<typeof SCORES> = {}) {
    const input = reactive<Input<typeof SCORES>>({ modelId: 1, source: 'holdout' })
    const { state: query, show } = mount(() => useQuery(SCORES, () => ({ ...input }), options))
    await main.last(SCORES).reply('first')
    return { input, query, show }
  }

  test('offers its result only as “earlier” from the moment that its input names another model', async () => {
    const { input, query } = await answeredQuery()
    input.modelId = 2
    expect(query).toMatchObject({
      value: null,
      answer: null,
      earlier: { asked: { modelId: 1 }, value: 'first' }
    })
    await elapse()
    await main.last(SCORES).reply('second')
    expect(query).toMatchObject({ value: 'second', earlier: null })
  })

  test('withholds a result, a partial one and a failure that come for another model while it is hidden', async () => {
    const { input, query, show } = await answeredQuery()
    input.modelId = 2
    await elapse()
    await show(false)
    main.last(SCORES).send({ update: 'half' })
    expect(query.update).toBe('half')
    input.modelId = 3
    expect(query.update).toBeNull()
    await main.last(SCORES).fail('no-folds')
    expect(query).toMatchObject({ value: null, failure: null })
  })

  test.each([{ modelId: 2 }, { source: 'crossValidation' }])(
    'has nothing left once the run for %o is cancelled',
    async (change) => {
      const { input, query } = await answeredQuery()
      Object.assign(input, change)
      await elapse()
      query.cancel()
      expect(query).toMatchObject({ cancelled: true, value: null, earlier: null })
    }
  )

  test('keeps its result for a model that shares its key', async () => {
    const key = ref('one fit')
    const { input, query } = await answeredQuery({ modelKey: () => key.value })
    input.modelId = 2
    expect(query.value).toBe('first')
    key.value = 'another fit'
    expect(query.value).toBeNull()
  })
})

test('reactive state crosses the bridge as plain data', () => {
  void call('state.write', { key: 'a', value: { list: reactive([{ depth: 2 }]) } })
  expect(main.last('state.write').input.value).toEqual({ list: [{ depth: 2 }] })
})

test('a component hears its own menu command, for as long as it is mounted', async () => {
  const run = vi.fn()
  const { unmount } = mount(() => onCommand('fit', run))
  for (const command of ['fit', 'import'] as const) main.emit({ type: 'command', command })
  unmount()
  main.emit({ type: 'command', command: 'fit' })
  await elapse()
  expect(run).toHaveBeenCalledOnce()
})
