import type { z } from 'zod'
import { appContract } from './app'
import { bestContract } from './best'
import { compareContract } from './compare'
import { dataContract } from './data'
import { exploreContract } from './explore'
import { exportContract } from './export'
import { featuresContract } from './features'
import { fitContract } from './fit'
import { labelsContract } from './labels'
import { libraryContract } from './library'
import { modelsContract } from './models'
import { predictContract } from './predict'
import { runsContract } from './runs'
import { scoresContract } from './scores'
import { solverContract } from './solver'
import { stepsContract } from './steps'
import { tuningContract } from './tuning'
import { updateContract } from './update'
import { vectorsContract } from './vectors'
import { viewsContract } from './views'

/** Every request that the window can make. Each feature declares its requests in a file of its own. */
export const contract = {
  ...appContract,
  ...compareContract,
  ...dataContract,
  ...exploreContract,
  ...featuresContract,
  ...fitContract,
  ...stepsContract,
  ...updateContract,
  ...exportContract,
  ...libraryContract,
  ...predictContract,
  ...runsContract,
  ...labelsContract,
  ...modelsContract,
  ...scoresContract,
  ...solverContract,
  ...tuningContract,
  ...bestContract,
  ...vectorsContract,
  ...viewsContract
}

type Contract = typeof contract
export type EndpointName = keyof Contract

/** What the window sends. */
export type Input<Name extends EndpointName> = z.input<Contract[Name]['input']>
/** What a handler or job receives: the input, checked and with its defaults filled in. */
export type CheckedInput<Name extends EndpointName> = z.output<Contract[Name]['input']>
export type Output<Name extends EndpointName> = NonNullable<Contract[Name]['types']>['output']
export type Update<Name extends EndpointName> = NonNullable<Contract[Name]['types']>['update']
