import { browserHalf, hostHalf } from '../../tsdown.base.ts'

export default [hostHalf, browserHalf('@dsh-lean/result-trim')]
