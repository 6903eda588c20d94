// Remembers the other names that a dataset's columns have had in files, as the user paired them in an update or in
// Predict. Both of those use the pairings, wherever they were made.
import { type Rename, renamesSchema } from '#core/table/read-options'
import { call } from '../bridge/client'

const MAX_PAIRINGS = 200

/** Pairings belong to a dataset or, for a model that came without one, to that model. */
type PairingOwner = { datasetId: number | null; id?: number }

const storageKey = (owner: PairingOwner): string =>
  owner.datasetId === null ? `pairings-model-${owner.id}` : `pairings-${owner.datasetId}`

/** Reads the remembered pairings, the latest first. */
export async function knownPairings(owner: PairingOwner): Promise<Rename[]> {
  const stored = await call('state.read', { key: storageKey(owner) })
  return renamesSchema.safeParse(stored).data ?? []
}

/** Stores `renames` in front of the known pairings, and removes those in `forgotten`. */
export async function rememberPairings(
  owner: PairingOwner,
  renames: Rename[],
  forgotten: Rename[] = []
): Promise<void> {
  const dropped = new Set([...renames, ...forgotten].map(({ from }) => from))
  const others = (await knownPairings(owner)).filter(({ from }) => !dropped.has(from))
  await call('state.write', { key: storageKey(owner), value: [...renames, ...others].slice(0, MAX_PAIRINGS) })
}
