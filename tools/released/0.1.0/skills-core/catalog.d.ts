import type { Catalog, CatalogOptions } from "./catalog-types.js";
export declare function createCatalog(options: CatalogOptions): Promise<Catalog>;
