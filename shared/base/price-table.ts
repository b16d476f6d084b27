// Claude's list prices, from a maintained table of all providers'. The build evaluates this module and
// bundles only its result, as loading the whole table would make each command a fifth slower to start.
import { findProvider } from '@pydantic/genai-prices';

export const PRICE_TABLE = findProvider({ providerId: 'anthropic' })?.models ?? [];
