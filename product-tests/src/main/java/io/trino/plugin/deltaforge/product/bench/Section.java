package io.trino.plugin.deltaforge.product.bench;

import java.io.IOException;

interface Section
{
    void run(Workbench bench)
            throws IOException;
}
