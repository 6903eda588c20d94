// The other names that a dataset's columns have had in files. An update and Predict both teach them, and both use them.
import { type Rename, renamesSchema } from '#core/table/read-options'
import { call } from '../bridge/client'

const MOST_REMEMBERED = 200

/** A dataset or, for a model that came without one, that model. */
type PairingOwner = { datasetId: number | null; id?: number }

const keyOf = (owner: PairingOwner): string =>
  owner.datasetId === null ? `pairings-model-${owner.id}` : `pairings-${owner.datasetId}`

/** The latest first. */
export async function knownPairings(owner: PairingOwner): Promise<Rename[]> {
  return renamesSchema.safeParse(await call('state.read', { key: keyOf(owner) })).data ?? []
}

/** `forgotten` no longer hold. */
export async function rememberPairings(
  owner: PairingOwner,
  renames: Rename[],
  forgotten: Rename[] = []
): Promise<void> {
  const dropped = new Set([...renames, ...forgotten].map(({ from }) => from))
  const others = (await knownPairings(owner)).filter(({ from }) => !dropped.has(from))
  await call('state.write', { key: keyOf(owner), value: [...renames, ...others].slice(0, MOST_REMEMBERED) })
}
