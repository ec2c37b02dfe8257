package dev.rekindle.testkit;

import com.unboundid.ldap.listener.InMemoryDirectoryServer;
import com.unboundid.ldap.listener.InMemoryDirectoryServerConfig;
import com.unboundid.ldap.listener.InMemoryListenerConfig;
import com.unboundid.ldap.listener.interceptor.InMemoryInterceptedSearchRequest;
import com.unboundid.ldap.listener.interceptor.InMemoryInterceptedSimpleBindRequest;
import com.unboundid.ldap.listener.interceptor.InMemoryOperationInterceptor;
import com.unboundid.ldap.sdk.Entry;
import com.unboundid.ldap.sdk.LDAPException;
import com.unboundid.ldap.sdk.Modification;
import com.unboundid.ldap.sdk.ModificationType;
import com.unboundid.ldap.sdk.OperationType;
import com.unboundid.ldap.sdk.ResultCode;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;

/** UnboundID's LDAP server on loopback, with one port for ldaps and one for StartTLS. Searching needs a bind. */
public final class LdapServer implements AutoCloseable {
    public static final String BASE = "dc=example,dc=org";
    public static final String PEOPLE = "ou=people," + BASE;
    public static final String GROUPS = "ou=groups," + BASE;
    public static final String READER = "cn=reader";

    private final Scratch scratch = Scratch.create("ldap");
    private final Cleanup cleanup = Cleanup.register(scratch::close);
    private final String readerPassword = UUID.randomUUID().toString();
    private final Path passwordFile =
            Unchecked.get(() -> Files.writeString(scratch.path().resolve("password"), readerPassword));
    private final AtomicInteger binds = new AtomicInteger();
    private final AtomicInteger searchesLeft = new AtomicInteger(Integer.MAX_VALUE);
    private final InMemoryDirectoryServer server;

    public LdapServer(Authority.Issued certificate) {
        server = Unchecked.get(() -> new InMemoryDirectoryServer(config(certificate.serverContext())));
        Unchecked.run(server::startListening);
        add(BASE, "objectClass: domain");
        add(PEOPLE, "objectClass: organizationalUnit");
        add(GROUPS, "objectClass: organizationalUnit");
    }

    public String ldapsUrl() {
        return "ldaps://localhost:" + server.getListenPort("ldaps");
    }

    public String plainUrl() {
        return "ldap://localhost:" + server.getListenPort("plain");
    }

    /** A reference to the password of {@link #READER}. */
    public String readerSecret() {
        return "file:" + passwordFile;
    }

    public static String passwordOf(String user) {
        return "secret of " + user;
    }

    /** Further attributes are LDIF lines. Returns the distinguished name. */
    public String addUser(String name, String... attributes) {
        String dn = "uid=" + name + "," + PEOPLE;
        add(
                dn,
                Stream.concat(
                                Stream.of("objectClass: person", "uid: " + name, "userPassword: " + passwordOf(name)),
                                Stream.of(attributes))
                        .toArray(String[]::new));
        return dn;
    }

    public String addGroup(String name, String... members) {
        String dn = "cn=" + name + "," + GROUPS;
        add(dn, "objectClass: groupOfNames", "cn: " + name);
        replace(dn, "member", members);
        return dn;
    }

    public void add(String dn, String... attributes) {
        Unchecked.run(() -> server.add(new Entry(
                Stream.concat(Stream.of("dn: " + dn), Stream.of(attributes)).toArray(String[]::new))));
    }

    public void replace(String dn, String attribute, String... values) {
        Unchecked.run(() -> server.modify(dn, new Modification(ModificationType.REPLACE, attribute, values)));
    }

    public void delete(String dn) {
        Unchecked.run(() -> server.delete(dn));
    }

    public int binds() {
        return binds.get();
    }

    /** Each page counts as a search. */
    public void failSearchesAfter(int count) {
        searchesLeft.set(count);
    }

    @Override
    public void close() {
        server.shutDown(true);
        cleanup.run();
    }

    private InMemoryDirectoryServerConfig config(SSLContext tls) throws LDAPException {
        InetAddress loopback = InetAddress.getLoopbackAddress();
        InMemoryDirectoryServerConfig config = new InMemoryDirectoryServerConfig(BASE);
        config.setSchema(null);
        config.addAdditionalBindCredentials(READER, readerPassword);
        config.setAuthenticationRequiredOperationTypes(OperationType.SEARCH);
        config.setListenerConfigs(
                InMemoryListenerConfig.createLDAPSConfig("ldaps", loopback, 0, tls.getServerSocketFactory(), null),
                InMemoryListenerConfig.createLDAPConfig("plain", loopback, 0, tls.getSocketFactory()));
        config.addInMemoryOperationInterceptor(new InMemoryOperationInterceptor() {
            @Override
            public void processSimpleBindRequest(InMemoryInterceptedSimpleBindRequest request) {
                binds.incrementAndGet();
            }

            @Override
            public void processSearchRequest(InMemoryInterceptedSearchRequest request) throws LDAPException {
                if (searchesLeft.getAndDecrement() <= 0) {
                    throw new LDAPException(ResultCode.ADMIN_LIMIT_EXCEEDED);
                }
            }
        });
        return config;
    }
}
